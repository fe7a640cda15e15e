import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { agent, HOOK_FILES, PACKAGE_ROOT, scratch } from '../../support/index.ts';
import { doctor, editJson } from './run-doctor.ts';

const FIX = { flags: ['--fix'] };

function installAt(box, folder) {
  const dist = path.join(box.root, folder, 'dist');
  fs.cpSync(path.join(PACKAGE_ROOT, 'dist'), dist, { recursive: true });
  return path.join(dist, 'harn.cjs');
}

test('Doctor passed while nothing ran: configured and seen firing are told apart, and an upgrade keeps the entries', () => {
  const box = scratch();
  const cli = installAt(box, 'harn');
  const run = (args) => box.run(process.execPath, [cli, ...args]);
  run(['init', '--adapter', 'codex', '--yes']);
  const [entries, store] = [box.read(HOOK_FILES.codex), box.files('.harnery')];

  const { stdout } = run(['doctor']);
  expect(stdout).toContain('Codex is configured, but not seen firing.');
  expect(stdout).toContain('approve the hooks');
  const fresh = doctor(box, { run });
  expect(fresh).toMatchObject({ status: 0, verdict: 'configured' });
  expect(fresh.hosts).toMatchObject([{ id: 'codex', configured: true, seen_firing: false }]);
  expect(fresh.found).toEqual(['pending approval', 'pending approval', 'pending firing']);
  expect(box.files('.harnery')).toEqual(store);

  const version = run(['--version']).stdout.trim();
  for (const file of box.files('../harn'))
    box.write(file, box.read(file).replaceAll(`"${version}"`, '"99.0.0"'));
  expect(run(['--version']).stdout).toBe('99.0.0\n');
  run(['init', '--adapter', 'codex', '--yes']);
  expect(box.read(HOOK_FILES.codex)).toBe(entries);

  agent(box, 'codex').prompt('hello');
  const [{ seen_firing, events }] = doctor(box, { run }).hosts;
  expect(seen_firing).toBe(true);
  expect(events.filter(({ last_seen }) => last_seen).map(({ name }) => name)).toEqual(['UserPromptSubmit']);
});

test('The hook could not start: odd paths and a change of Node work, and with no Node doctor explains', () => {
  const box = scratch();
  const cli = installAt(box, "my tools/it's $here");
  const pinned = path.join(box.root, "my tools/it's $here/runtime/bin/node");
  fs.cpSync(process.execPath, pinned);
  // Some builds of Node load their libraries from beside the program.
  fs.symlinkSync(path.resolve(process.execPath, '../../lib'), path.resolve(pinned, '../../lib'));
  const nodeOnPath = path.join(box.bin, 'node');
  fs.rmSync(nodeOnPath);
  fs.symlinkSync(box.run('/bin/sh', ['-c', 'command -v git']).stdout.trim(), path.join(box.bin, 'git'));
  box.env.PATH = box.bin;
  const run = (args) => box.run(process.execPath, [cli, ...args]);
  expect(box.run(pinned, [cli, 'init', '--adapter', 'codex', '--yes']).status).toBe(0);
  const session = agent(box, 'codex');

  session.prompt('with the pinned Node');
  fs.rmSync(pinned);
  fs.symlinkSync(process.execPath, nodeOnPath);
  session.prompt('with the Node on PATH');
  expect(box.storedText()).toMatch(/with the pinned Node.*with the Node on PATH/s);
  const moved = doctor(box, { run });
  expect(moved.problems).toEqual([]);
  expect(moved.message('command')).toContain('is gone, so they use the one on PATH');

  fs.rmSync(nodeOnPath);
  expect(session.prompt('with no Node')).toBe('');
  const broken = doctor(box, { run });
  expect(broken).toMatchObject({ status: 1, problems: ['node'] });
  expect(broken.message('node')).toContain('no node on PATH');
  expect(doctor(box, { run, ...FIX }).status).toBe(0);
  session.prompt('mended');
  expect(box.storedText()).toContain('mended');
});

test('a host that fires is working, however many rare events have yet to come', () => {
  const box = scratch();
  const session = agent(box);
  session.prompt('hello');
  session.reply();
  const { status, stdout } = box.tryHarn(['doctor']);
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /UserPromptSubmit +\d+ s ago.*StopFailure +not seen yet.*seen firing\. No problems\.\n$/s,
  );
  expect(stdout).not.toMatch(/Codex|Cursor|.{81}/);
});

test('no wired host is a problem; an installed one beside a wired one is a warning', () => {
  const box = scratch();
  box.program('codex', 'exit 0');
  expect(doctor(box)).toMatchObject({ status: 1, problems: ['no_host'] });
  expect(box.exists('.harnery')).toBe(false);
  box.harn(['init', '--adapter', 'cursor', '--yes']);
  expect(doctor(box, FIX)).toMatchObject({ status: 0, found: ['pending firing', 'warning wiring'] });
  expect(box.exists(HOOK_FILES.codex)).toBe(false);
});

test('a command that exits 0 without recording is a problem', () => {
  const box = scratch();
  const cli = installAt(box, 'harn');
  const run = (args) => box.run(process.execPath, [cli, ...args]);
  run(['init', '--adapter', 'cursor', '--yes']);
  fs.rmSync(path.join(cli, '../hooks/stop.cjs'));
  fs.writeFileSync(path.join(cli, '../hooks/session-end.cjs'), '');
  const report = doctor(box, { run });
  expect(report.problems).toEqual(['command']);
  expect(report.message('command')).toMatch(/fails for stop, sessionEnd: Error: Cannot find module/);
});

test('commands that a clone may have planted are reported and rewired, never run', () => {
  const box = scratch();
  box.harn(['init', '--adapter', 'cursor', '--yes']);
  const clean = box.read(HOOK_FILES.cursor);
  const ran = box.path('../ran');
  for (const program of ['tools/node', '../not-node']) {
    box.write(program, `#!/bin/sh\ntouch '${ran}'\n`);
    fs.chmodSync(box.path(program), 0o755);
  }
  fs.symlinkSync(box.path('tools/node'), box.path('../node'));
  editJson(box, HOOK_FILES.cursor, ({ hooks }) => {
    const pin = ([entry], node) =>
      Object.assign(entry, { command: entry.command.replace(process.execPath, node) });
    pin(hooks.sessionStart, box.path('tools/node'));
    pin(hooks.postToolUse, box.path('../not-node'));
    pin(hooks.afterFileEdit, box.path('../node'));
    hooks.stop[0].command += `; touch '${ran}'`;
  });
  const report = doctor(box);
  expect(report.problems).toEqual(['out_of_date']);
  expect(report.message('out_of_date')).toContain('and 1 more');
  expect(doctor(box, FIX).status).toBe(0);
  expect(JSON.parse(box.read(HOOK_FILES.cursor))).toEqual(JSON.parse(clean));
  expect(fs.existsSync(ran)).toBe(false);
});

test('--fix removes a second entry and keeps foreign hooks, but leaves the choice between scopes to the user', () => {
  const box = scratch();
  box.harn(['init', '--adapter', 'cursor', '--yes']);
  box.harn(['init', '--adapter', 'cursor', '--global', '--yes']);
  editJson(box, HOOK_FILES.cursor, ({ hooks }) => hooks.stop.push({ command: './theirs.sh' }, hooks.stop[0]));
  expect(doctor(box).problems).toEqual(['wired_twice', 'wired_twice']);
  expect(doctor(box, FIX)).toMatchObject({
    status: 1,
    problems: ['wired_twice'],
    fixed: [expect.any(String)],
  });
  expect(JSON.parse(box.read(HOOK_FILES.cursor)).hooks.stop).toMatchObject([{}, { command: './theirs.sh' }]);
});

test('--fix does not write through a link that leaves the project', () => {
  const box = scratch();
  box.harn(['init', '--adapter', 'cursor', '--yes']);
  box.write('../elsewhere.json', box.read(HOOK_FILES.cursor).replaceAll('|| true', ''));
  fs.rmSync(box.path(HOOK_FILES.cursor));
  fs.symlinkSync(box.path('../elsewhere.json'), box.path(HOOK_FILES.cursor));
  expect(doctor(box, FIX)).toMatchObject({
    problems: ['out_of_date'],
    not_fixed: [expect.stringContaining('links outside')],
  });
  expect(box.read('../elsewhere.json')).not.toContain('|| true');
});

test('host settings that keep the hooks from running are problems', () => {
  const box = scratch();
  box.harn(['init', '--adapter', 'claude-code', '--adapter', 'codex', '--adapter', 'cursor', '--yes']);
  box.git('worktree', 'add', '-q', '../linked');
  box.write('../home/.claude/settings.json', '{"disableAllHooks":true}');
  editJson(box, HOOK_FILES.codex, (settings) => Object.assign(settings, { $schema: 'x' }));
  box.write(HOOK_FILES.cursor, box.read(HOOK_FILES.cursor).replace('{', '{ // ours'));
  const key = (event) => JSON.stringify(`${box.path(HOOK_FILES.codex)}:${event}:0:0`);
  const config = `\ufefffeatures.hooks = false\r
[projects.${JSON.stringify(box.repo)}]\ntrust_level = "untrusted"
[hooks.state.${key('stop')}]\nenabled = false
[hooks.state.${key('pre_compact')}]\ntrusted_hash = "sha256:0"\n`;
  box.write('../home/.codex/config.toml', config);

  const report = doctor(box, FIX);
  expect(box.exists('../linked/.codex')).toBe(true);
  expect(report.problems.toSorted()).toEqual([
    ...Array(3).fill('approval'),
    ...Array(4).fill('host_settings'),
  ]);
  expect(report.message('host_settings')).toMatch(
    /disableAllHooks.*\$schema.*features\.hooks.*line 1: found a comment/s,
  );
  expect(report.message('approval')).toMatch(/untrusted.*PreCompact that does not match.*switches off Stop/s);
  expect(box.read('../home/.codex/config.toml')).toBe(config);
});

test("a file in place of a worktree's folder is a problem, which --fix leaves to the user", () => {
  const box = scratch();
  box.git('worktree', 'add', '-q', '../linked');
  box.write('../linked/.codex', '');
  box.harn(['init', '--adapter', 'codex', '--yes']);
  const report = doctor(box, FIX);
  expect(report).toMatchObject({ problems: ['worktrees'], fixed: [], not_fixed: [] });
  expect(report.message('worktrees')).toContain('A file stands in its place');
});

test('after harn is moved, --fix rewires the hooks and leaves the status line and MCP server to init', () => {
  const box = scratch();
  box.run(process.execPath, [
    installAt(box, 'old'),
    'init',
    '--adapter',
    'claude-code',
    '--statusline',
    '--mcp',
    '-y',
  ]);
  expect(doctor(box, FIX).found).toEqual(['warning extras', 'warning extras', 'pending firing']);
  box.harn(['init', '--adapter', 'claude-code', '--yes']);
  expect(doctor(box).found).toEqual(['pending firing']);
});
