import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { doctor } from '../setup/doctor/run-doctor.ts';
import { agent, PACKAGE_ROOT, scratch } from '../support/index.ts';
import { succeeded } from '../support/scratch.ts';
import { serveWithGit } from './support/git-server.ts';
import { briefingsIn, OTHER_HOSTS, realClaudeCode, realCodex, realOpenCode } from './support/index.ts';

const GOAL = 'Add retry with backoff to the HTTP client';
const MAIN_HOSTS = [
  ['Claude Code', realClaudeCode],
  ['Codex', (box) => realCodex(box, { plugins: true })],
];
/** The commands that the documentation gives. */
const FROM_URL = {
  'claude-code': (url) => [`claude plugin marketplace add ${url}`, 'claude plugin install harn@harn'],
  codex: (url) => [`codex plugin marketplace add ${url}`, 'codex plugin add harn@harn'],
  copilot: (url) => [`copilot plugin marketplace add ${url}`, 'copilot plugin install harn@harn'],
  gemini: (url) => [`gemini extensions install ${url} --consent`],
};

const LIST_SKILLS = { copilot: ['skill', 'list'], gemini: ['skills', 'list'], opencode: ['debug', 'skill'] };

/** As for somebody who has only the plugin. */
function withoutHarn() {
  const box = scratch();
  fs.rmSync(path.join(box.bin, 'harn'));
  return box;
}

async function fromFolder(box, host) {
  box.harn(['init', '--plugin', '--adapter', host.id, '--yes'], { env: host.env });
}

async function fromGit(box, host) {
  const folder = path.join(box.root, 'marketplace');
  box.harn(['plugin', 'build', folder]);
  for (const command of FROM_URL[host.id](await serveWithGit(box, folder))) {
    const { child, done } = box.start('/bin/sh', ['-c', command], { env: host.env });
    child.stdin.end();
    succeeded(await done);
  }
}

function pluginTool(box, host, name, input) {
  if (host.id !== 'claude-code') return host.mcp(name, input);
  const file = `${host.env.CLAUDE_CONFIG_DIR}/settings.json`;
  box.write(file, box.read(file).replace('"mcp__harn"', '"mcp__plugin_harn_harn"'));
  return host.tool(`mcp__plugin_harn_harn__${name}`, input);
}

async function briefingsAfter(host, session, prompt) {
  await session.prompt(prompt);
  await session.compact();
  await session.prompt('continue');
  await session.close();
  return briefingsIn(host.model.firstAfterCompaction());
}

describe.each(MAIN_HOSTS)('%s', (_, realHost) => {
  test.each([
    ['a local folder', fromFolder],
    ['a Git URL', fromGit],
  ])(
    'with the plugin from %s, briefs after compaction, and again in a second session',
    async (_, install) => {
      const box = withoutHarn();
      const host = await realHost(box);
      await install(box, host);
      host.model.script(
        host.create('first.txt', '1'),
        pluginTool(box, host, 'pin', { text: 'Spare vendor/' }),
      );
      const [first] = await briefingsAfter(host, await host.open(), GOAL);
      for (const fact of ['Spare vendor/', 'Files you edited (1): first.txt']) expect(first).toContain(fact);
      expect(first).not.toContain('has a gap');

      // The command is the one that the offer names, and Codex goes by the approval that it already has.
      const asOffered = (request) => host.shell(/`([^`]* resume \w+)`/.exec(request)[1]);
      host.model.script({ from: asOffered }, host.create('second.txt', '2'));
      const [second] = await briefingsAfter(host, await host.open({ approveHooks: false }), 'Yes, go on');
      expect(second).toMatch(/Files you edited \(2\):.*second\.txt/);
      expect(box.files('.harnery/logs')).toEqual([]);
      expect(box.files(box.home).join('\n')).toMatch(/plugins\/data\/harn-harn\/cache\/hooks-stop\./);
      const report = doctor(box, { env: host.env });
      expect(report).toMatchObject({ verdict: 'working', found: ['warning path'] });
      expect(box.harn(['status'], { env: host.env })).toMatch(/recording/i);
    },
  );

  test('with settings hooks as well, nothing happens twice, and uninstall leaves no plugin', async () => {
    const box = scratch();
    const host = await realHost(box);
    await fromFolder(box, host);
    box.harn(['init', '--adapter', host.id, '--mcp', '--yes']);
    host.model.script(host.shell('git commit --allow-empty -m Once'));
    expect(await briefingsAfter(host, await host.open(), GOAL)).toHaveLength(1);
    const journal = box.read(box.files('.harnery').find((file) => /journal\.jsonl$/.test(file)));
    for (const once of [GOAL, '"type":"command"']) expect(journal.split(once)).toHaveLength(2);
    expect(box.capsules().filter(({ reason }) => reason === 'pre_compact')).toHaveLength(1);

    box.harn(['uninstall', '--yes'], { env: host.env });
    const listed = box.run(host.id.split('-')[0], ['plugin', 'list'], { env: host.env });
    expect(listed.stdout).not.toContain('harn@harn');
    expect(box.exists('../home/.local/share/harn')).toBe(false);
    const before = box.capsules();
    await host.startOneShot('Unrecorded').done;
    expect(box.capsules()).toEqual(before);
  });

  test("runs the plugin's skill where harn is not on PATH", async () => {
    const box = withoutHarn();
    const host = await realHost(box);
    await fromFolder(box, host);
    const asTold = (request) => {
      const [, skill] = /(\/\S+)\/skills\/harn-checkpoint\b/.exec(request);
      const line = /^harn\(\) .*/m.exec(request)[0].replace(/\$\{\w+\}/, skill);
      return host.shell(`${line}\necho '{"goal":"${GOAL}"}' | harn handoff save -- retry`);
    };
    host.model.script({ from: asTold });
    await host.startOneShot(`${host.skillPrefix}harn:harn-checkpoint retry`).done;
    expect(box.files('docs').map((file) => box.read(file))).toEqual([expect.stringContaining(GOAL)]);
  });
});

test('Codex records in a worktree that it makes for itself, and doctor notices a file that voids its trust', async () => {
  const box = scratch();
  const host = await realCodex(box, { plugins: true });
  await fromFolder(box, host);
  await host.startOneShot(GOAL, { args: ['--worktree'] }).done;
  expect(box.capsules()).toMatchObject([{ worktree: expect.stringContaining('/worktrees/') }]);
  await (await host.open()).close();
  const manifest = box
    .files(`${host.env.CODEX_HOME}/plugins/cache`)
    .find((file) => file.endsWith('/package.json'));
  box.write(path.join(manifest, '../dist/stray.log'), '');
  const session = await host.open({ approveHooks: false });
  await session.prompt('Unrecorded');
  await session.close();
  expect(box.storedText()).not.toContain('Unrecorded');
  expect(doctor(box, { env: host.env }).message('plugin')).toContain('dist/stray.log');
});

/** Runs a session that edits a file and calls an MCP tool, and looks for the skills. */
async function expectRecording(box, host) {
  host.model.script(host.create('first.txt', '1'), host.mcp('create_checkpoint', { message: 'By MCP' }));
  await host.startOneShot(GOAL).done;
  expect(box.capsules()[0]).toMatchObject({
    message: 'By MCP',
    session: { adapter: host.id },
    work: { requests: [{ text: GOAL }], touched_files: ['first.txt'] },
  });
  expect(box.files('.harnery/logs')).toEqual([]);
  const { stdout, stderr } = box.run(host.id, LIST_SKILLS[host.id], { env: host.env });
  expect(stdout + stderr).toContain('harn-checkpoint-from');
}

describe.each(OTHER_HOSTS)('%s', (label, realHost) => {
  test('records through the plugin of init --plugin, until uninstall', async () => {
    const box = withoutHarn();
    const host = await realHost(box);
    const env = { ...host.env, GEMINI_CLI_TRUST_WORKSPACE: undefined };
    await fromFolder(box, { ...host, env });
    expect(box.harn(['init', '--plugin', '--yes'], { env })).toContain('Nothing to change.');
    await expectRecording(box, host);
    expect(doctor(box, { env })).toMatchObject({ verdict: 'working', found: ['warning path'] });
    box.harn(['uninstall', '--yes'], { env });
    expect(box.exists('../home/.local/share/harn')).toBe(false);
    expect(doctor(box, { env }).problems).toEqual(['no_host']);
  });

  test.skipIf(label === 'OpenCode')('records through the plugin from a Git URL', async () => {
    const box = withoutHarn();
    const host = await realHost(box);
    await fromGit(box, host);
    await expectRecording(box, host);
    expect(doctor(box, { env: host.env })).toMatchObject({ verdict: 'working', found: ['warning path'] });
  });
});

test('the package itself is a plugin for OpenCode, and offers work with a command that runs', async () => {
  const box = withoutHarn();
  const host = await realOpenCode(box, { plugin: [PACKAGE_ROOT] });
  await expectRecording(box, host);
  const earlier = agent(box);
  earlier.prompt('Fix the parser');
  earlier.edit('parser.ts');
  earlier.hitLimit();
  host.model.script({ from: (request) => host.shell(/`([^`]* resume \w+)`/.exec(request)[1]) });
  await host.startOneShot('Yes, go on').done;
  expect(host.model.turns().at(-1)).toContain('> Fix the parser');
});
