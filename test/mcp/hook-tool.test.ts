import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { loadHosts } from '../../adapters/index.ts';
import { doctor } from '../setup/doctor/run-doctor.ts';
import { agent, HOOK_FILES, HOSTS, PACKAGE_ROOT, scratch } from '../support/index.ts';
import { filledIn, startServer } from '../support/server.ts';

const GAP = 'The record has a gap';
const init = (host, ...flags) => ['init', '--adapter', host, '--yes', '--no-skills', ...flags];
const typesByEvent = (box, host) =>
  Object.entries(JSON.parse(box.read(HOOK_FILES[host])).hooks).map(([event, [{ hooks }]]) => [
    event,
    hooks[0].type,
  ]);

function served(host, box = scratch()) {
  box.harn(init(host, '--mcp'));
  const session = agent(box, host, 'one', { env: host === 'codex' ? {} : { CLAUDE_PID: process.pid } });
  const start = async () => {
    const server = await startServer(session);
    onTestFinished(() => void server.signal('SIGKILL'));
    const edit = (file, by = session) => {
      const command = `*** Begin Patch\n*** Add File: ${file}\n+x\n*** End Patch`;
      const call =
        host === 'codex'
          ? { tool_name: 'apply_patch', tool_input: { command }, tool_response: 'Success' }
          : { tool_name: 'Write', tool_input: { file_path: `${by.cwd}/${file}` }, tool_response: {} };
      return server.send(by, 'PostToolUse', call);
    };
    return { ...server, edit };
  };
  return { box, session, start };
}

describe.each(HOSTS)('%s', (host) => {
  test("the server is given all that the parser reads of the host's real payloads", async () => {
    const [adapter] = await loadHosts([host]);
    const folder = path.join(PACKAGE_ROOT, 'test/fixtures/payloads', host);
    const payloads = fs
      .readdirSync(folder)
      .map((file) => JSON.parse(fs.readFileSync(`${folder}/${file}`, 'utf8')));
    const { fieldsByEvent, restore } = adapter.served;
    const routed = payloads.filter(({ hook_event_name }) => hook_event_name in fieldsByEvent);
    expect(routed.length).toBeGreaterThan(10);
    for (const payload of routed) {
      const names = fieldsByEvent[payload.hook_event_name];
      // There, a hook that names a missing field fails.
      if (host === 'codex') expect(Object.keys(payload)).toEqual(expect.arrayContaining(names));
      const input = Object.fromEntries(names.map((name) => [name, `\${${name}}`]));
      const threadId = payload.agent_id ?? payload.thread_id ?? payload.session_id;
      const restored = restore(filledIn(host, input, payload), { threadId }, {});
      expect(adapter.parse(restored.payload, {})).toEqual(adapter.parse(payload, {}));
    }
  });

  test('--mcp serves only the frequent events, a later init keeps that, and --no-mcp undoes it', () => {
    const box = scratch();
    box.harn(init(host));
    const commands = box.read(HOOK_FILES[host]);
    expect(commands).not.toContain('mcp_tool');
    const said = box.harn(init(host, '--mcp')).replace(/\s+/g, ' ');
    expect(/PostToolUse, PostModelRequest are .* approve it again/.test(said)).toBe(host === 'codex');
    const always = ['SessionStart', 'UserPromptSubmit', 'PreCompact', 'PostCompact', 'Stop', 'SessionEnd'];
    expect(typesByEvent(box, host)).toEqual(
      expect.arrayContaining([['PostToolUse', 'mcp_tool'], ...always.map((event) => [event, 'command'])]),
    );
    expect(box.harn(init(host))).toContain('Nothing to change.');
    expect(doctor(box).problems).toEqual([]);

    box.git('worktree', 'add', '--quiet', '../later');
    expect(doctor(box).message('server')).toContain('/later/');
    box.harn(init(host), { cwd: '../later' });
    expect([doctor(box).problems, box.read(HOOK_FILES[host])]).toEqual([
      [],
      expect.stringContaining('mcp_tool'),
    ]);
    box.harn(init(host, '--no-mcp'));
    expect(box.read(HOOK_FILES[host])).toBe(commands);
    box.harn(init(host, '--mcp'));
    box.harn(['uninstall', '--yes']);
    expect(fs.readdirSync(box.repo).sort()).toEqual(['.git', '.harnery', 'README.md']);
  });

  test('an event is recorded before its call returns, for the session, agent, folder and settings of that moment', async () => {
    const { box, session, start } = served(host);
    const server = await start();
    const { tools } = await server.request('tools/list', {});
    expect(tools.map(({ name }) => name)).not.toContain('hook');
    session.prompt('Fix the parser');
    await server.edit('first.ts');
    expect(box.storedText()).toContain('first.ts');

    await server.edit('helper.ts', session.subagent('helper'));
    expect(session.subagent('helper').compact()).toMatch(/edited \(1\): helper\.ts/);
    box.write('sub/file', '');
    await server.edit('below.ts', agent(box, host, 'one', { cwd: 'sub' }));
    box.write('.harnery.yaml', 'privacy:\n  exclude_paths: [secret.ts]\n');
    await server.edit('secret.ts');
    for (const junk of [{}, { harn_hook: 'nonsense' }, { harn_hook: `post-tool-use --adapter ${host}` }])
      expect(await server.request('tools/call', { name: 'hook', arguments: junk })).toEqual({ content: [] });
    const briefing = session.compact();
    expect(briefing).toContain('sub/below.ts');
    expect(briefing).not.toContain(GAP);
    expect(box.storedText()).not.toContain('"path":"secret.ts"');

    const cleared = agent(box, host, 'two', session);
    cleared.start('clear');
    cleared.prompt('Something else');
    await server.edit('second.ts', cleared);
    cleared.reply();
    expect(cleared.compact()).toMatch(/^(?!.*gap)[\s\S]*edited \(1\): second\.ts/);
    expect(await server.close()).toMatchObject({ status: 0, stderr: '' });
    expect(box.files('.harnery/servers')).toEqual([]);
  });

  test('a server that was never approved, has died or hangs is admitted in the briefing and named by doctor', async () => {
    const { box, session, start } = served(host);
    const expectGap = (each, words) => {
      each.reply();
      expect(each.compact()).toMatch(new RegExp(`${GAP}.*${words}[\\s\\S]*Fix the parser`));
      const report = doctor(box);
      expect([report.problems, report.message('server')]).toEqual([
        ['server'],
        expect.stringContaining(words),
      ]);
    };
    session.prompt('Fix the parser');
    expectGap(session, 'not approved');

    for (const [signal, words] of [
      ['SIGKILL', 'had stopped'],
      ['SIGSTOP', 'not answering'],
    ]) {
      const next = agent(box, host, signal, session);
      const server = await start();
      next.prompt('Fix the parser');
      await server.edit('a.ts', next);
      server.signal(signal);
      if (signal === 'SIGKILL') await server.done;
      // Where there is no /proc to show it suspended: as if it had been at one event since.
      const past = new Date(Date.now() - 6000);
      if (process.platform !== 'linux') fs.utimesSync(box.path(`.harnery/servers/${server.pid}`), past, past);
      expectGap(next, words);
    }
  });
});

test('a server that the host has restarted records the gap itself', async () => {
  const { box, session, start } = served('claude-code');
  const first = await start();
  session.prompt('Fix the parser');
  await first.edit('a.ts');
  first.signal('SIGKILL');
  await first.done;
  await (await start()).edit('b.ts');
  expect(session.compact()).toMatch(new RegExp(`${GAP}[\\s\\S]*a\\.ts, b\\.ts`));
  expect(doctor(box).found).toContain('warning server');
});

test('a server that has been at one event for longer than the host waits is a gap, and an idle one is none', async () => {
  const { box, session, start } = served('claude-code');
  const server = await start();
  session.prompt('Fix the parser');
  await server.edit('a.ts');
  const presence = box.path(`.harnery/servers/${server.pid}`);
  expect([fs.statSync(presence).mtimeMs, session.compact()]).toEqual([0, expect.not.stringContaining(GAP)]);
  fs.utimesSync(presence, 1e9, 1e9);
  expect(session.compact()).toContain('was not answering');
});

test('a running server goes on recording when an upgrade takes its files away', async () => {
  const box = scratch();
  const copy = `${box.root}/package/dist`;
  fs.cpSync(`${PACKAGE_ROOT}/dist`, copy, { recursive: true, filter: (file) => !file.endsWith('/cache') });
  const { session, start } = served('claude-code', box);
  box.write('.mcp.json', box.read('.mcp.json').replace(`${PACKAGE_ROOT}/dist`, copy));
  const server = await start();
  session.prompt('Fix the parser');
  fs.rmSync(`${box.root}/package`, { recursive: true });
  box.write('.harnery.yaml', 'transcript: counters\n');
  const call = { tool_name: 'Bash', tool_input: { command: 'npm test' }, error: 'Exit code 1\nError: no' };
  await server.send(session, 'PostToolUseFailure', call);
  expect(session.compact()).toContain('FAILED `npm test`');
  await server.close();
  expect(fs.existsSync(`${box.root}/package`)).toBe(false);
});
