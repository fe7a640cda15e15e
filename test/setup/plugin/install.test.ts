import fs from 'node:fs';
import { expect, test } from 'vitest';
import { agent, scratch } from '../../support/index.ts';
import { doctor, editJson } from '../doctor/run-doctor.ts';
import { builtTree, pluginAgent } from './support.ts';

const INIT = ['init', '--plugin', '--yes'];

/** Stands in for Claude Code's plugin commands, and keeps the records that the real ones keep. */
function withHost() {
  const box = scratch();
  box.program(
    'claude',
    `echo "$2 $3" >> ../../../asked; mkdir -p ~/.claude/plugins; cd ~/.claude
case "$2 $3" in
'marketplace add') echo '{"harn":{"source":{"source":"directory","path":"'$4'"}}}' > plugins/known_marketplaces.json;;
'marketplace remove') rm plugins/known_marketplaces.json;;
uninstall*) rm plugins/installed_plugins.json;;
install* | enable*) echo '{"enabledPlugins":{"harn@harn":true}}' > settings.json
  echo '{"plugins":{"harn@harn":[{"scope":"user"}]}}' > plugins/installed_plugins.json;;
esac`,
  );
  const asked = () => {
    const lines = box.exists('../home/asked') ? box.read('../home/asked').trim().split('\n') : [];
    fs.rmSync(box.path('../home/asked'), { force: true });
    return lines.map((line) => line.replace(' harn@harn', ''));
  };
  return { box, asked, tree: `${box.home}/.local/share/harn/marketplace` };
}

test('init --plugin installs once, updates and switches on, doctor follows it, and uninstall undoes it', () => {
  const { box, asked, tree } = withHost();
  expect(box.harn(['init', '--plugin', '--dry-run'])).toContain(`claude plugin marketplace add ${tree}`);
  expect([box.exists('../home/.local'), asked()]).toEqual([false, []]);
  box.harn(INIT);
  expect(asked()).toEqual(['marketplace add', 'install']);
  expect([box.harn(INIT), asked()]).toEqual(['Nothing to change.\n', []]);
  expect(box.git('status', '--porcelain', '--ignored')).toBe('');

  // The pinned Node serves a host that has none on its PATH.
  fs.rmSync(`${box.bin}/node`);
  pluginAgent(box, tree).prompt('Fix the parser');
  expect(doctor(box)).toMatchObject({ verdict: 'working', found: [] });
  expect(box.harn(['status'])).toContain('claude-code: last event');
  expect(box.tryHarn(['init', '--dry-run']).stderr).toMatch(/already\s+records/);
  expect(box.tryHarn(['init', '--checkpoints=off', '--yes']).stderr).toMatch(/still\s+records/);

  editJson(box, `${tree}/plugin/package.json`, (json) => Object.assign(json, { version: '0.0.1' }));
  box.write(`${tree}/plugin/dist/bundles/hooks-stop.js`, '(');
  expect(doctor(box).found).toEqual(['warning out_of_date', 'problem command']);
  box.write('../home/.claude/settings.json', '{"enabledPlugins":{"harn@harn":false}}');
  expect(doctor(box).found).toEqual(['warning plugin', 'problem no_host']);
  box.harn(INIT);
  expect(asked()).toEqual(['update', 'enable']);
  fs.rmSync(`${tree}/plugin`, { recursive: true });
  expect(doctor(box).problems).toEqual(['plugin']);

  box.harn([...INIT, '--statusline']);
  asked();
  box.harn(['uninstall', '--no-plugin', '--yes']);
  expect(asked()).toEqual([]);
  box.harn(['uninstall', '--yes']);
  expect(asked()).toEqual(['uninstall', 'marketplace remove']);
  expect(box.exists('../home/.local/share/harn')).toBe(false);
  expect(box.read('../home/.claude/settings.json')).not.toContain('statusLine');
});

test("one host's failure is reported and stops no other, and a tree that is in use stays", () => {
  const { box, asked, tree } = withHost();
  box.program('codex', 'echo "Error: no room" >&2; exit 1');
  const { status, stderr } = box.tryHarn(INIT);
  expect(status).toBe(1);
  expect(stderr).toMatch(/`codex plugin marketplace add .*` failed: Error: no room/);
  expect(asked()).toEqual(['marketplace add', 'install']);
  box.write('../home/.codex/config.toml', `[marketplaces.harn]\nsource = "${tree}"\n`);
  expect(box.tryHarn(['uninstall', '--plugin', '--yes']).status).toBe(1);
  expect(asked()).toEqual(['uninstall', 'marketplace remove']);
  expect(box.exists(`${tree}/plugin/dist/harn.sh`)).toBe(true);
});

test("a plugin from the user's own marketplace is neither replaced nor removed", () => {
  const { box, asked, tree } = withHost();
  const source = { source: 'git', url: 'https://example.invalid/harn.git' };
  box.write('../home/.claude/plugins/known_marketplaces.json', JSON.stringify({ harn: { source } }));
  const plugins = { 'harn@harn': [{ scope: 'user', installPath: box.home }] };
  box.write('../home/.claude/plugins/installed_plugins.json', JSON.stringify({ plugins }));
  for (const args of [INIT, ['uninstall', '--yes']]) expect(box.tryHarn(args).stderr).toContain(source.url);
  expect([asked(), box.exists(tree)]).toEqual([[], false]);
});

test('init --plugin refuses what a plugin cannot do', () => {
  const { box, asked } = withHost();
  const refusals = {
    '--team': '--team',
    '--no-mcp': '--no-mcp',
    '--adapter=cursor': 'no plugin',
    '--adapter=codex': 'not on PATH',
  };
  for (const [flag, cause] of Object.entries(refusals))
    expect(box.tryHarn([...INIT, flag])).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
  expect([asked(), box.exists('../home/.local')]).toEqual([[], false]);
});

test('beside settings hooks each event is handled once, and whichever is left takes over', async () => {
  const box = scratch();
  const tree = builtTree(box);
  const both = (id, CLAUDE_PID) => [
    pluginAgent(box, tree, id, { CLAUDE_PID }),
    agent(box, 'claude-code', id, { env: { CLAUDE_PID } }),
  ];
  const times = (text) =>
    box
      .files('.harnery')
      .filter((file) => file.endsWith('journal.jsonl'))
      .map((file) => box.read(file))
      .join()
      .split(text).length - 1;
  const atOnce = (hooks, event, fields) => Promise.all(hooks.map((each) => each.sendAsync(event, fields)));
  const racing = both('racing', '1');
  await atOnce(racing, 'SessionStart', { source: 'startup' });
  await atOnce(racing, 'UserPromptSubmit', { prompt: 'In a race' });
  for (const hooks of racing) hooks.preCompact();
  expect((await atOnce(racing, 'SessionStart', { source: 'compact' })).filter(Boolean)).toHaveLength(1);
  expect([times('In a race'), box.capsules().length]).toEqual([1, 1]);

  // The host resumes the session with the plugin switched off, though its files are still there.
  for (const hooks of both('resumed', '1')) hooks.start();
  const [, settings] = both('resumed', String(process.pid));
  settings.start('resume');
  settings.prompt('After resuming');
  expect(times('After resuming')).toBe(1);

  const [plugin, left] = both('removed', '1');
  plugin.start();
  left.prompt('While the plugin has it');
  fs.rmSync(tree, { recursive: true });
  left.prompt('Once it has gone');
  expect([times('While the plugin has it'), times('Once it has gone')]).toEqual([0, 1]);
});
