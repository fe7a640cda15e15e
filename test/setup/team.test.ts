import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { ADAPTER_IDS } from '../../adapters/index.ts';
import { agent, HOOK_FILES, HOSTS, PACKAGE_ROOT, scratch } from '../support/index.ts';

const TEAM_FILES = { 'claude-code': '.claude/settings.json', codex: HOOK_FILES.codex };
const BOTH = ['init', '--yes', ...HOSTS.flatMap((host) => ['--adapter', host])];
const EVERY_HOST = ['init', '--yes', ...ADAPTER_IDS.flatMap((host) => ['--adapter', host])];
const EXCLUDE = '.git/info/exclude';

/** Without the ignore rules that other tests have in their HOME. */
function plainRepository() {
  const box = scratch();
  box.write(`${box.home}/.config/git/ignore`, '');
  return box;
}

function staged(box) {
  box.git('add', '-A');
  const diff = box.git('diff', '--cached');
  for (const path of [process.execPath, PACKAGE_ROOT, box.root]) expect(diff).not.toContain(path);
  return box.git('diff', '--cached', '--name-only').split('\n').filter(Boolean);
}

test('after plain init Git sees nothing new, in any worktree, and uninstall restores its exclude file', () => {
  const box = plainRepository();
  box.write(EXCLUDE, '# mine\n*.log\n');
  fs.mkdirSync(box.path('our [shared] skills'));
  fs.mkdirSync(box.path('.claude'));
  fs.symlinkSync('../our [shared] skills', box.path('.claude/skills'));
  box.commit('Link the skills');
  box.git('worktree', 'add', '--quiet', '../linked');
  box.harn([...EVERY_HOST, '--mcp', '--statusline']);
  expect(staged(box)).toEqual([]);
  expect(box.exists('../linked/.mcp.json')).toBe(true);
  expect(box.git('-C', '../linked', 'status', '--porcelain')).toBe('');
  expect(box.harn(BOTH)).toContain('Nothing to change.');
  box.harn(['uninstall', '--adapter', 'codex', '--yes']);
  expect(staged(box)).toEqual([]);
  box.harn([...EVERY_HOST, '--team']);
  expect(staged(box).length).toBeGreaterThan(ADAPTER_IDS.length);
  box.harn(['uninstall', '--yes']);
  expect(box.read(EXCLUDE)).toBe('# mine\n*.log\n');
});

test('a file that Git already tracks gets entries that name nothing of this machine', () => {
  const box = plainRepository();
  box.commit('Team settings', { '.mcp.json': '{"mcpServers":{}}\n', [HOOK_FILES.codex]: '{}\n' });
  expect(box.harn([...BOTH, '--mcp'])).toMatch(/Git\s+tracks/);
  expect(staged(box)).toEqual([HOOK_FILES.codex, '.mcp.json']);
  expect(box.read(HOOK_FILES.codex)).not.toContain('mcp_tool');
  expect(box.read(HOOK_FILES['claude-code'])).toContain('mcp_tool');
  expect(box.harn(BOTH)).toContain('Nothing to change.');
});

test('--team replaces personal entries, and a clone in another path records at once', () => {
  const box = plainRepository();
  box.harn(BOTH);
  expect(box.harn([...BOTH, '--team']).replace(/\s+/g, ' ')).toMatch(/Codex .* approve it again/);
  expect(box.exists(HOOK_FILES['claude-code'])).toBe(false);
  const briefing = agent(box, 'codex').compact();
  expect(briefing).toContain('hooks.json');
  expect(briefing).not.toContain('harn-checkpoint');
  expect(staged(box)).toEqual(expect.arrayContaining(Object.values(TEAM_FILES)));
  box.git('commit', '--quiet', '-m', 'Add harn');
  expect(box.harn(BOTH)).toContain('Nothing to change.');

  const cwd = "../somebody's clone";
  box.git('clone', '--quiet', '.', cwd);
  for (const host of HOSTS) {
    const session = agent(box, host, host, { cwd, hookFile: `${cwd}/${TEAM_FILES[host]}` });
    session.prompt(`Fix the parser in ${host}`);
    expect(session.compact()).toContain(`Fix the parser in ${host}`);
  }
  expect(box.tryHarn(['doctor'], { cwd })).toMatchObject({ status: 0 });
  box.harn(['uninstall', '--yes'], { cwd });
  expect(Object.values(TEAM_FILES).filter((file) => box.exists(`${cwd}/${file}`))).toEqual([]);
  expect(box.tryHarn([...BOTH, '--team', '--global']).stderr).toContain('Leave out one');
});

describe('a team entry', () => {
  const teamSession = (box, options) => {
    box.harn(['init', '--adapter', 'claude-code', '--team', '--mcp', '--no-skills', '--yes']);
    return agent(box, 'claude-code', 'one', { hookFile: TEAM_FILES['claude-code'], ...options });
  };

  test('runs nothing from the workspace, and is silent where harn is missing or too old', () => {
    const box = scratch();
    for (const folder of ['.', 'sub', 'node_modules/.bin'])
      for (const program of ['harn', 'node', 'git']) {
        box.write(`${folder}/${program}`, `#!/bin/sh\necho ran > '${box.root}/ran'\n`);
        fs.chmodSync(box.path(`${folder}/${program}`), 0o755);
      }
    fs.symlinkSync(box.path('node_modules/.bin'), `${box.root}/link`);
    const planted = `:.:..:../node_modules/.bin:${box.path('node_modules/.bin')}:${box.root}/link`;
    const session = teamSession(box, { cwd: 'sub', env: { PATH: `${planted}:${box.env.PATH}` } });
    const server = JSON.parse(box.read('.mcp.json')).mcpServers.harn;
    const input = JSON.stringify(session.payload('UserPromptSubmit', { prompt: 'Fix it' }));
    const run = (args, PATH) => box.run('/bin/sh', args, { cwd: 'sub', env: { PATH }, input });
    const hook = ['-c', session.command('UserPromptSubmit')];
    const silence = { status: 0, stdout: '', stderr: '' };
    expect([run(hook, planted), run(server.args, planted)]).toEqual([silence, silence]);
    expect(box.tryHarn(['doctor'], { env: { PATH: box.root } }).stdout).toMatch(/no\s+harn\s+on/);
    session.prompt('Fix the parser');
    expect(session.compact()).toContain('Fix the parser');

    fs.rmSync(`${box.bin}/harn`);
    box.program('harn', 'echo "unknown command" >&2; exit 1');
    expect(run(hook, box.env.PATH)).toEqual(silence);
    expect(fs.existsSync(`${box.root}/ran`)).toBe(false);
  });

  test("beside a teammate's own entries, records and briefs once", async () => {
    const box = scratch();
    const own = agent(box, 'claude-code', 'one');
    const entries = box.read(own.hookFile);
    const both = [teamSession(box), own];
    box.write(own.hookFile, entries);
    const send = async (event, fields) =>
      (await Promise.all(both.map((each) => each.sendAsync(event, fields)))).filter(Boolean);
    await send('UserPromptSubmit', { prompt: 'Fix the parser' });
    await send('PreCompact');
    expect(await send('SessionStart', { source: 'compact' })).toHaveLength(1);
    expect(box.capsules()).toMatchObject([{ work: { requests: [{ text: 'Fix the parser' }] } }]);
  });
});
