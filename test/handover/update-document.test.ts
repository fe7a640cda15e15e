import { expect, test } from 'vitest';
import { agent, scratch } from '../support/index.ts';

const save = (box, ...args) => box.json(['handoff', 'save', ...args]);
const body = (box, file) => box.read(file).split(/^---\r?\n/m)[2];

test('sections that are not given stay, and one that is replaced can be had back', () => {
  const box = scratch();
  const { path } = save(box, 'auth-login', '--goal', 'Log in', '--decision', 'Use Vec<T>');
  const first = body(box, path);
  save(box, 'auth-logout', '--goal', 'Log out');
  expect(save(box, 'auth-login', '--state', 'Half').previous_path).toBeUndefined();
  expect(body(box, path)).toBe(first.replace('State\n\nNone', 'State\n\n- Half'));

  expect(save(box, 'login', '--decision', 'Use Vec\\<T>', '--decision', 'Two').previous_path).toBeUndefined();
  const before = box.read(path);
  const { stdout, stderr } = box.tryHarn(['handoff', 'save', 'login', '--goal', 'Other', '--json']);
  expect(stderr).toContain('text under Goal was replaced');
  expect(box.read(JSON.parse(stdout).previous_path)).toBe(before);
  expect(box.read(path)).toMatch(/\nOther\n.*- Use Vec\\<T>\n- Two\n/s);
});

test('with no section given, only what harn filled in and nobody edited is brought up to date', () => {
  const box = scratch();
  const session = agent(box);
  session.prompt('Add retries');
  session.checklist({ Helper: 'pending' });
  session.edit('a.ts');
  const { path } = save(box, 'retry', '--decision', 'Jitter');
  box.write(path, box.read(path).replace('`a.ts`', '`a.ts`: start here'));
  session.checklist({ Helper: 'completed', Flags: 'pending' });
  expect(save(box, 'retry').previous_path).toBeUndefined();
  expect(body(box, path)).toMatch(/Done: Helper.*- Jitter.*Steps\n\n- Flags\n\n.*start here/s);
});

test("a person's own sections, fences and long text survive an update", () => {
  const box = scratch();
  const file = 'docs/context/checkpoints/notes.md';
  const state = [
    '```md',
    '## Key Decisions',
    '```',
    '### Detail',
    ...Array.from({ length: 200 }, (_, n) => `*${n}*`),
  ];
  const lines = ['# Title', '## GOAL:', 'Ship', '## Links', 'a | b', '## current state', ...state];
  box.write(file, `\ufeff${lines.join('\r\n')}`);
  expect(save(box, 'notes', '--decision', 'New').previous_path).toBeUndefined();
  const text = box.read(file).replaceAll('\r', '');
  for (const part of [
    '# Title\n\n## Goal\n\nShip\n',
    `${state.join('\n')}\n\n## Key Decisions\n\n- New`,
    '## Links\na | b',
  ])
    expect(text).toContain(part);
});

test('what has no room in the 150 lines is kept in the store', () => {
  const box = scratch();
  const input = JSON.stringify({ state: Array.from({ length: 300 }, (_, n) => `step ${n}`) });
  const { path } = box.json(['handoff', 'save', 'long'], { input });
  expect(box.storedText()).toContain('step 299');
  save(box, 'long', ...['a', 'b', 'c'].flatMap((text) => ['--decision', text]));
  const text = box.read(path);
  expect(text.trimEnd().split('\n')).toHaveLength(150);
  expect(text).toContain(`_${300 - text.match(/^- step/gm).length} more left out`);
  expect(text).toContain('- a\n- b\n- c');
});
