import fs from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { scratch } from '../support/index.ts';

const ALL_HOSTS = ['--adapter', 'claude-code', '--adapter', 'codex', '--adapter', 'cursor', '--yes'];
const INIT = ['init', '--adapter', 'claude-code', '--yes'];
const SAVE = '.claude/skills/harn-checkpoint/SKILL.md';
const LOAD = '.claude/skills/harn-checkpoint-from/SKILL.md';

const shellBlocks = (text) => [...text.matchAll(/```sh\n([\s\S]*?)```/g)].map(([, block]) => block);

test.each([
  ['the project', '.', []],
  ['the user', '../home', ['--global']],
])('skills for %s are invoked only by the user, and leave no trace', (_, base, flags) => {
  const box = scratch();
  const entries = () => fs.readdirSync(box.path(base)).filter((name) => name !== '.harnery');
  const before = entries();
  box.harn(['init', ...ALL_HOSTS, ...flags, '--mcp', '--statusline', '--dry-run']);
  expect(entries()).toEqual(before);
  box.harn(['init', ...ALL_HOSTS, ...flags, '--mcp', '--statusline']);
  for (const name of ['harn-checkpoint', 'harn-checkpoint-from']) {
    for (const host of ['.claude', '.agents', '.cursor']) {
      const frontMatter = box.read(`${base}/${host}/skills/${name}/SKILL.md`).split('---\n')[1];
      expect(parse(frontMatter)).toMatchObject({ name, 'disable-model-invocation': true });
    }
    expect(parse(box.read(`${base}/.agents/skills/${name}/agents/openai.yaml`))).toEqual({
      policy: { allow_implicit_invocation: false },
    });
  }
  expect(box.harn(['init', ...ALL_HOSTS, ...flags])).toContain('Nothing to change.');
  box.harn(['uninstall', '--yes', ...flags]);
  expect(entries()).toEqual(before);
});

test("a skill of the user's own, or one that they edited, is never overwritten or deleted", () => {
  const box = scratch();
  box.write(SAVE, 'Mine\n');
  expect(box.tryHarn(INIT).stderr).toMatch(/harn-checkpoint\/SKILL\.md\s+is\s+your\s+own/);
  const edited = `${box.read(LOAD)}Answer in French.\n`;
  box.write(LOAD, edited);
  box.harn(INIT);
  box.harn(['uninstall', '--yes']);
  expect([box.read(SAVE), box.read(LOAD)]).toEqual(['Mine\n', edited]);
});

test('ours is still ours with CRLF and a BOM, in another worktree, and beside a file of the user', () => {
  const box = scratch();
  box.git('worktree', 'add', '--quiet', '../linked');
  box.harn(INIT);
  box.write(SAVE, `\ufeff${box.read(SAVE).replaceAll('\n', '\r\n')}`);
  box.write('.claude/skills/harn-checkpoint/notes.txt', 'mine');
  expect(box.harn(INIT)).toContain('Nothing to change.');
  box.harn(INIT, { cwd: '../linked' });
  expect(box.exists(`../linked/${SAVE}`)).toBe(true);
  box.harn(['uninstall', '--yes']);
  expect(box.files('.claude')).toEqual(['.claude/skills/harn-checkpoint/notes.txt']);
  expect(box.exists('../linked/.claude')).toBe(false);
});

test('hosts that share one skills folder through a link get one copy, and keep the link', () => {
  const box = scratch();
  box.write('.agents/skills/theirs/SKILL.md', 'Mine\n');
  fs.mkdirSync(box.path('.claude'));
  fs.symlinkSync('../.agents/skills', box.path('.claude/skills'));
  box.harn(['init', ...ALL_HOSTS]);
  expect(box.harn(['init', ...ALL_HOSTS])).toContain('Nothing to change.');
  box.harn(['uninstall', '--yes']);
  expect(fs.readdirSync(box.path('.claude/skills'))).toEqual(['theirs']);
});

test('--no-skills installs none, and --checkpoints off keeps them', () => {
  const box = scratch();
  box.harn([...INIT, '--no-skills']);
  expect(box.exists('.claude/skills')).toBe(false);
  box.harn(INIT);
  box.harn([...INIT, '--checkpoints', 'off']);
  expect(box.files('.claude')).toEqual([LOAD, SAVE]);
});

test('the argument reaches harn as text, and harn is found when it is not on PATH', () => {
  const box = scratch();
  box.harn(INIT);
  fs.rmSync(box.path('../bin/harn'));
  const [command, fallback] = shellBlocks(box.read(SAVE));
  expect(box.run('/bin/sh', ['-c', `${fallback}harn --version`]).stdout).toMatch(/^\d+\.\d+/);

  const argument = `--new it's "$(touch made)"; \`touch made\` $HOME \\`;
  box.program('harn', `printf '%s\\n' "$@"; cat`);
  const { stdout } = box.run('/bin/sh', ['-c', command.replace('$ARGUMENTS', () => argument)]);
  const lines = stdout.split('\n');
  expect(lines.slice(0, 4)).toEqual(['handoff', 'save', '--', argument]);
  expect(Object.keys(JSON.parse(lines[4]))).toEqual([
    'goal',
    'state',
    'decisions',
    'breaking',
    'next',
    'files',
  ]);
  expect(box.exists('made')).toBe(false);
});
