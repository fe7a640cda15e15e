import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { agent, HOOK_FILES, HOSTS, installedCommands, scratch } from '../support/index.ts';

const SETTINGS = HOOK_FILES['claude-code'];
const INIT = ['init', '--adapter', 'claude-code', '--yes'];
const FOREIGN = {
  permissions: { allow: ['Bash(ls:*)'] },
  hooks: {
    Stop: [
      { hooks: [{ type: 'command', command: './harness-check.sh' }] },
      { hooks: [{ type: 'command', command: 'harn status' }] },
    ],
    Notification: [{ hooks: [{ type: 'command', command: 'say done' }] }],
  },
};

test('detects hosts, shows the plan, and writes only when told to', () => {
  const box = scratch();
  expect(box.tryHarn(['init', '--yes'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('--adapter'),
  });
  box.program('codex', 'exit 1');
  fs.mkdirSync(`${box.home}/.cursor`);
  expect(box.harn(['init', '--dry-run'])).toMatch(
    /create \.codex\/hooks\.json[\s\S]*create \.cursor\/hooks\.json/,
  );
  expect(box.tryHarn(['init'])).toMatchObject({ status: 1, stderr: expect.stringContaining('Pass --yes') });
  expect(fs.readdirSync(box.repo).sort()).toEqual(['.git', 'README.md']);

  expect(box.harn(['init', '--yes'])).toContain('approve');
  expect(Object.keys(JSON.parse(box.read(HOOK_FILES.codex)))).toEqual(['hooks']);
  expect(JSON.parse(box.read(HOOK_FILES.cursor)).version).toBe(1);
  expect([box.exists(SETTINGS), box.exists(`${box.home}/.codex`)]).toEqual([false, false]);
  box.harn(['uninstall', '--yes']);
  expect(fs.readdirSync(box.repo).sort()).toEqual(['.git', '.harnery', 'README.md']);
});

test.each([
  ['indented', `${JSON.stringify(FOREIGN, null, 4)}\n`],
  ['on one line', JSON.stringify(FOREIGN)],
  ['with tabs, CRLF and a BOM', `\ufeff${JSON.stringify(FOREIGN, null, '\t').replaceAll('\n', '\r\n')}`],
])(
  'Other hooks erased: settings %s keep their content and order, and every byte after uninstall',
  (_, original) => {
    const box = scratch();
    box.write(SETTINGS, original);
    box.harn(INIT);
    const wired = box.read(SETTINGS);
    expect(installedCommands(box, SETTINGS, 'Stop')).toEqual([
      './harness-check.sh',
      'harn status',
      expect.stringContaining('stop.cjs'),
    ]);
    expect(/[^\r]\n/.test(wired)).toBe(!original.includes('\r'));
    expect(box.harn(INIT)).toContain('Nothing to change.');
    expect(box.read(SETTINGS)).toBe(wired);
    box.harn(['uninstall', '--yes']);
    expect(box.read(SETTINGS)).toBe(original);
  },
);

describe('A trailing comma made the installer wipe the settings', () => {
  test.each([
    ['{\n  "a": 1,\n}\n', 'line 2: found a trailing comma'],
    ['{\n  // mine\n  "a": 1\n}\n', 'line 2: found a comment'],
    ['{\n  "hooks": []\n}\n', 'line 2: found array where the host expects an object'],
    ['{ "hooks": {},\n  "hooks": {} }', 'line 2: found a second "hooks" key'],
    [Buffer.from('\ufeff{}', 'utf16le'), 'not UTF-8'],
  ])('refuses %j, and changes no file', (content, message) => {
    const box = scratch();
    box.write(HOOK_FILES.codex, content);
    expect(box.tryHarn([...INIT, '--adapter', 'codex'])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(message),
    });
    expect(fs.readFileSync(box.path(HOOK_FILES.codex))).toEqual(Buffer.from(content));
    expect(box.exists(SETTINGS)).toBe(false);
  });

  test('keeps a link and a mode, and asks before following a link out of the project', () => {
    const box = scratch();
    box.write('config/claude.json', '{"a":1}');
    fs.chmodSync(box.path('config/claude.json'), 0o640);
    fs.mkdirSync(box.path('.claude'));
    fs.symlinkSync('../config/claude.json', box.path(SETTINGS));
    box.harn(INIT);
    expect(fs.lstatSync(box.path(SETTINGS)).isSymbolicLink()).toBe(true);
    expect(fs.statSync(box.path(SETTINGS)).mode & 0o777).toBe(0o640);
    expect(box.read('config/claude.json')).toContain('PreCompact');

    fs.symlinkSync(box.home, box.path('.codex'));
    const refused = box.tryHarn(['init', '--adapter', 'codex', '--yes']);
    expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining(`${box.home}/hooks.json`) });
    expect(box.exists(`${box.home}/hooks.json`)).toBe(false);
  });
});

test('a write that fails part way says how far it got, and a second run finishes', () => {
  const box = scratch();
  const large = JSON.stringify({ description: 'x'.repeat(100_000) });
  box.write(HOOK_FILES.codex, large);
  const args = [...INIT, '--adapter', 'codex'];
  expect(box.run('/bin/sh', ['-c', 'ulimit -f 64; harn "$@"', 'sh', ...args])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(
      /EFBIG.*\nStopped at \S+\.codex\/hooks\.json, with 3 earlier files already changed/,
    ),
  });
  expect(box.files('.claude')).toHaveLength(3);
  expect(box.files('.codex').map((file) => box.read(file))).toEqual([large]);

  box.harn(args);
  for (const host of HOSTS) expect(installedCommands(box, HOOK_FILES[host], 'Stop')).toHaveLength(1);
});

test('a file where a settings folder belongs is named, and does not stop uninstall', () => {
  const box = scratch();
  box.write('.codex', '');
  expect(box.tryHarn([...INIT, '--adapter', 'codex'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('.codex, which is not a folder'),
  });
  expect(box.exists(SETTINGS)).toBe(false);
  box.harn(INIT);
  box.harn(['uninstall', '--yes']);
  expect([box.exists(SETTINGS), box.exists('.codex')]).toEqual([false, true]);
});

test.runIf(process.platform === 'linux' && fs.existsSync('/usr/bin/script'))(
  'what the host saves while the user reads the plan is not overwritten',
  async () => {
    const box = scratch();
    box.write(SETTINGS, '{}');
    const saved = JSON.stringify(FOREIGN);
    const { child, done } = box.start('script', ['-qec', 'harn init --adapter claude-code', '/dev/null']);
    child.stdout.on('data', (text) => {
      if (!text.includes('[y/N]')) return;
      box.write(SETTINGS, saved);
      child.stdin.write('y\n');
    });
    expect(await done).toMatchObject({ status: 1, stdout: expect.stringMatching(/has\s+changed\s+since/) });
    expect([box.files('.claude'), box.read(SETTINGS)]).toEqual([[SETTINGS], saved]);
  },
);

test("in the home directory it warns that the project's settings are the user's own", () => {
  const box = scratch();
  const warnings = (...flags) =>
    box.tryHarn(['init', '--adapter', 'codex', '--dry-run', ...flags], { cwd: box.home }).stderr;
  expect(warnings()).toMatch(/record\s+in\s+every\s+folder/);
  expect(warnings('--global')).toBe('');
});

test("updates an old entry where it stands, and leaves a handler that shares our entry's group", () => {
  const box = scratch();
  box.harn(INIT);
  const settings = JSON.parse(box.read(SETTINGS));
  const [ours] = settings.hooks.Stop[0].hooks;
  const current = ours.command;
  ours.command = current.replace('/dist/', '/moved/');
  settings.hooks.Stop[0].hooks.push({ type: 'command', command: 'mine' });
  box.write(SETTINGS, JSON.stringify(settings));
  box.harn(INIT);
  expect(installedCommands(box, SETTINGS, 'Stop')).toEqual([current, 'mine']);
  box.harn([...INIT, '--checkpoints', 'off']);
  expect(JSON.parse(box.read(SETTINGS))).toEqual({
    hooks: { Stop: [{ hooks: [{ type: 'command', command: 'mine' }] }] },
  });
});

test('run in a subdirectory of a linked worktree, it wires the main checkout and prepares the worktree', () => {
  const box = scratch();
  box.commit('Sub', { 'sub/file': '' });
  box.git('worktree', 'add', '--quiet', '../linked');
  box.harn([...INIT, '--adapter', 'codex'], { cwd: '../linked/sub' });
  expect([SETTINGS, HOOK_FILES.codex, '../linked/.codex'].map((file) => box.exists(file))).toEqual([
    true,
    true,
    true,
  ]);
});

describe.each(HOSTS)('%s with --global', (host) => {
  const globally = (box, options) => {
    box.harn(['init', '--adapter', host, '--global', '--yes']);
    const hookFile = `${box.home}/${host === 'codex' ? '.codex/hooks.json' : '.claude/settings.json'}`;
    return agent(box, host, 'one', { hookFile, ...options });
  };

  test('records only inside Git repositories', () => {
    const box = scratch({ git: false });
    const session = globally(box);
    session.prompt('Outside');
    expect(fs.readdirSync(box.repo)).toEqual([]);
    box.git('init', '--quiet');
    session.prompt('Inside');
    expect(session.compact()).toContain('> Inside');
    expect(box.git('status', '--porcelain')).toBe('');
  });

  test('wired both ways, nothing is recorded or injected twice, and either alone carries on', async () => {
    const box = scratch();
    const both = [globally(box), agent(box, host, 'one')];
    const send = async (event, fields) =>
      (await Promise.all(both.map((each) => each.sendAsync(event, fields)))).filter(Boolean);
    await send('UserPromptSubmit', { prompt: 'Fix the parser' });
    await send('PreCompact');
    expect(await send('SessionStart', { source: 'compact' })).toHaveLength(1);
    expect(box.capsules()).toMatchObject([{ work: { requests: [{ text: 'Fix the parser' }] } }]);
    box.harn(['uninstall', '--yes']);
    expect(both[0].compact()).toContain('Fix the parser');
  });
});

test('modes and flags go in the settings, keeping comments, and never change the hook entries', () => {
  const box = scratch();
  box.write('.harnery.yaml', '# mine\r\nCheckpoints:\r\n  milestones: [tests_passing] # keep\r\n');
  const session = agent(box);
  const entries = box.read(SETTINGS);
  expect(session.start()).toBe('');
  const { stderr } = box.tryHarn([...INIT, '--checkpoints', 'prompt', '--checkpoint-stop']);
  expect(stderr).toContain('frequent');
  expect(box.read('.harnery.yaml')).toBe(
    '# mine\r\nCheckpoints:\r\n  milestones: [tests_passing] # keep\r\n  mode: prompt\r\n  on_stop: true\r\n',
  );
  expect(agent(box, 'claude-code', 'second').start()).toMatch(
    /when failing tests start to pass, propose .* ask the user first/,
  );
  box.harn([...INIT, '--checkpoints', 'AUTO', '--no-checkpoint-stop']);
  expect(box.read('.harnery.yaml')).toContain('on_stop: false');
  expect(session.compact()).toContain('write a checkpoint without asking');
  expect(box.read(SETTINGS)).toBe(entries);
});

test.each([
  ['lone CR line ends', 'checkpoints:\r  on_stop: true\r', 'checkpoints:\r  on_stop: true\r  mode: auto\r'],
  [
    'a section that is all comments',
    'checkpoints: # mine\n  # on_stop: true\ntranscript: counters\n',
    /^checkpoints:\s+# mine\n {2}# on_stop: true\n {2}mode: auto\ntranscript: counters\n$/,
  ],
  ['only a document marker and a comment', '---\n# mine\n', '---\n# mine\ncheckpoints:\n  mode: auto\n'],
])('a mode is added to settings with %s', (_, before, after) => {
  const box = scratch();
  box.write('.harnery.yaml', before);
  box.harn([...INIT, '--checkpoints', 'auto']);
  expect(box.read('.harnery.yaml')).toMatch(after);
});

test('demo says that it needs Git', () => {
  const box = scratch();
  expect(box.tryHarn(['demo'], { env: { PATH: box.bin } })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('needs Git'),
  });
});

test('demo prints a real briefing and leaves nothing behind', () => {
  const box = scratch();
  fs.mkdirSync(`${box.root}/tmp`);
  const output = box.harn(['demo'], { env: { TMPDIR: `${box.root}/tmp`, HARN_DISABLE: '1' } });
  expect(output).toMatch(
    /FAILED `npm test`[\s\S]*Changed since the checkpoint\n- 1 new commit: \w+ "Bump deps"/,
  );
  expect([fs.readdirSync(`${box.root}/tmp`), box.exists('.harnery')]).toEqual([[], false]);
});

test('a pinned program inside the project, as a clone could plant it, is not kept', () => {
  const box = scratch();
  box.harn(INIT);
  const clean = box.read(SETTINGS);
  box.write('tools/node', '');
  fs.chmodSync(box.path('tools/node'), 0o755);
  box.write(SETTINGS, clean.replaceAll(process.execPath, box.path('tools/node')));
  box.harn(INIT);
  expect(box.read(SETTINGS)).toBe(clean);
});

test('uninstall reaches the other worktrees of a bare repository', () => {
  const box = scratch();
  box.git('clone', '-q', '--bare', '.', '../bare.git');
  for (const name of ['one', 'two']) box.git('-C', '../bare.git', 'worktree', 'add', '-q', `../${name}`);
  box.harn(['init', '--adapter', 'claude-code', '--yes'], { cwd: '../one' });
  expect(box.exists('../one/.claude/settings.local.json')).toBe(true);
  box.harn(['uninstall', '--yes'], { cwd: '../two' });
  expect(box.exists('../one/.claude/settings.local.json')).toBe(false);
});
