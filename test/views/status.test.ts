import fs from 'node:fs';
import { expect, test } from 'vitest';
import { agent, scratch } from '../support/index.ts';

test.each([true, false])('does not warn before the first checkpoint or outside Git (git: %s)', (git) => {
  const box = scratch({ git });
  box.write('a.txt', 'a');
  expect(box.tryHarn(['status', '--check'])).toMatchObject({
    status: 0,
    stderr: '',
    stdout: expect.stringContaining('none yet'),
  });
  if (git) return;
  box.harn(['checkpoint', 'create']);
  box.write('a.txt', 'b');
  expect(box.harn(['status', '--check'])).not.toMatch(/stale|unknown/);
});

test('shows the stream, task, live sessions and latest checkpoint on one screen', () => {
  const box = scratch();
  agent(box).prompt(`Add retries ${'and more '.repeat(30)}`);
  box.harn(['task', 'create', 'Retry logic']);
  box.harn(['task', 'start', '1']);
  const { capsule_id } = box.json(['checkpoint', 'create']);
  const text = box.harn(['status', '--check']);
  for (const fact of [
    /Stream +main/,
    /CTX-0001 Retry logic/,
    /session-a \(claude-code, \d+ s ago\)/,
    /up to date/,
  ])
    expect(text).toMatch(fact);
  expect(text).toContain(capsule_id);
  expect(Math.max(...text.split('\n').map((line) => line.length))).toBeLessThanOrEqual(80);
});

test('lists each kind of change, says how to update, and exits 3 only with --check', () => {
  const box = scratch();
  for (const file of ['again', 'gone', 'staged', 'same']) box.write(file, '1');
  box.harn(['checkpoint', 'create']);
  box.write('again', '2');
  box.write('same', '1');
  box.write('fresh', '1');
  fs.rmSync(box.path('gone'));
  box.git('add', 'staged');
  const { status, stdout } = box.tryHarn(['status', '--check']);
  expect(status).toBe(3);
  expect(stdout).toContain('stale: 4 files changed');
  expect(stdout).toContain('`harn checkpoint create`');
  const changes = box.json(['status']).drift.files.map(({ path, change }) => [path, change]);
  expect(Object.fromEntries(changes)).toEqual({
    again: 'edited_again',
    gone: 'no_longer_changed',
    staged: 'status_changed',
    fresh: 'new',
  });
  for (const [file] of changes) expect(stdout).toContain(`\n  ${file} `);
});

test('says "HEAD moved" instead of a count, and lists at most 50 files with the total', () => {
  const box = scratch();
  box.harn(['checkpoint', 'create']);
  box.commit('Second');
  expect(box.harn(['status'])).toContain('stale: HEAD moved.');
  for (let number = 0; number < 60; number++) box.write(`file-${number}`, '');
  const text = box.harn(['status']);
  expect(text.match(/ file-\d+ /g)).toHaveLength(50);
  expect(text).toContain('and 10 more (60 in all)');
  expect(box.json(['status']).drift).toMatchObject({ files: { length: 50 }, files_total: 60 });
});

test('compares by path and status where there is no fingerprint', () => {
  const box = scratch();
  box.write('a.txt', '1');
  box.harn(['checkpoint', 'create']);
  fs.rmSync(box.path(box.files('.harnery').find((file) => file.endsWith('manifest.json'))));
  box.write('a.txt', '2');
  expect(box.harn(['status', '--check'])).toContain('1 file had no fingerprint');
  box.git('add', 'a.txt');
  expect(box.tryHarn(['status', '--check']).status).toBe(3);
});

test('says unknown, never up to date, when Git fails', () => {
  const box = scratch();
  box.harn(['checkpoint', 'create']);
  box.program('git', 'echo broken >&2; exit 1');
  expect(box.harn(['status', '--check'])).toContain('up to date is unknown');
  expect(box.json(['status']).stale).toBeNull();
});

test('counts no export or handoff document as drift, but does count a file that mentions the markers', () => {
  const box = scratch();
  box.commit('Add rules', { 'CLAUDE.md': '\ufeffRules\r\n' });
  box.harn(['handoff', 'save', 'first']);
  box.harn(['export', '--to', 'agents', '--to', 'claude']);
  box.write('Docs/Context/checkpoints/by-hand.MD', 'notes');
  expect(box.json(['status']).stale).toBe(false);
  box.write('source.ts', "const markers = ['<!-- harn:begin -->', '<!-- harn:end -->'];\n");
  box.write('example.md', '```\n<!-- harn:begin -->\n<!-- harn:end -->\n```\n');
  box.write('half.md', '<!-- harn:begin -->\n');
  expect(box.json(['status']).drift.files.map(({ path }) => path)).toEqual([
    'example.md',
    'half.md',
    'source.ts',
  ]);
});

test('falls back from a damaged checkpoint, and reports it and broken settings', () => {
  const box = scratch();
  const { capsule_id } = box.json(['checkpoint', 'create']);
  box.write(box.json(['checkpoint', 'create']).path, '{"torn');
  box.write('.harnery.yaml', 'broken: [');
  expect(box.json(['status'])).toMatchObject({
    checkpoint: { capsule_id },
    warnings: [expect.stringContaining('.harnery.yaml'), expect.stringContaining('checkpoint 2 is damaged')],
  });
});

test('a changed file that is excluded after the checkpoint is neither drift nor named', () => {
  const box = scratch();
  box.write('.harnery.yaml', '');
  box.write('.git/info/exclude', '.harnery.yaml\n');
  box.write('clients/acme.md', 'terms\n');
  box.harn(['checkpoint', 'create']);
  box.write('.harnery.yaml', 'privacy:\n  exclude_paths: [clients/]\n');
  expect(box.harn(['status', '--check'])).not.toContain('acme');
});

test.each([
  [
    'claude-code',
    [
      'StopFailure',
      { error: 'rate_limit', last_assistant_message: "You've hit your limit · resets 10:50am (UTC)" },
    ],
    '10:50am (UTC)',
    'codex',
  ],
  [
    'codex',
    [
      'PostModelRequest',
      { status: 'failed', error: 'You’ve hit your usage limit. Try again at Dec 29th, 2026 9:46 AM.' },
    ],
    'Dec 29th, 2026 9:46 AM',
    'claude-code',
  ],
])(
  'after a limit in %s it shows the work, its checks, the reset and the next command',
  (host, failure, resets, other) => {
    const box = scratch();
    expect(box.json(['status'])).toMatchObject({
      hooks: { state: 'not_wired' },
      next: { command: 'harn init' },
    });
    const session = agent(box, host);
    session.prompt('Add retries');
    session.shell('npm test', { exit: 1, output: '# fail 1' });
    session.send(...failure);
    session.end();
    expect(box.json(['status']).next.command, 'no other host is installed').toBe('harn resume');
    agent(box, other);
    expect(box.json(['status'])).toMatchObject({
      work: { title: 'Add retries', state: 'limit' },
      checks: [{ command: 'npm test' }],
      limits: [{ adapter: host, resets }],
      next: { command: `harn handoff --to ${other}` },
    });
    const text = box.harn(['status']);
    for (const fact of [
      `resets ${resets}`,
      '`npm test`',
      `${host}: last event`,
      `Next: \`harn handoff --to ${other}\``,
    ])
      expect(text).toContain(fact);
    session.prompt('Carry on');
    expect(box.json(['status']).limits).toEqual([]);
  },
);

test('work that a limit stopped is never handed to its own host as another one', () => {
  const box = scratch();
  const session = agent(box);
  session.prompt('Add retries');
  session.hitLimit();
  session.end();
  const later = agent(box, 'claude-code', 'later');
  later.prompt('What is a monad?');
  later.reply();
  later.end();
  expect(box.json(['status'])).toMatchObject({
    work: { title: 'Add retries' },
    next: { command: 'harn resume' },
  });
});
