import fs from 'node:fs';
import { expect, test } from 'vitest';
import { agent, CLI, scratch } from '../support/index.ts';
import { backdate, DAY, folderOf, generations } from './old-store.ts';

/** Every text that the session produces has `word` in it. */
function work(session, word) {
  session.prompt(`Please build the ${word} importer`);
  session.edit(`${word}.ts`, 'code\n');
  session.box.commit('Work');
  session.shell(`npm test -- ${word}`, { exit: 1, output: `FAIL ${word}.test.ts` });
  session.checklist({ [`Finish ${session.cwd}/${word}`]: 'pending' });
  session.reply(`I have written the importer, called ${word}.`);
  session.harn(['pin', `Never rename ${word}`]);
  session.harn([
    'checkpoint',
    'create',
    `${word} so far`,
    '--note',
    `${word} parser`,
    '--sensitivity',
    'project',
  ]);
}

test('forget erases a session, its shared copies and what its heirs and theirs inherited, and nothing else', () => {
  const box = scratch();
  const source = agent(box, 'claude-code', 'source');
  work(source, 'aardvark');
  source.compact('A summary about aardvark');
  source.end();
  const heir = agent(box, 'claude-code', 'heir');
  heir.harn(['resume']);
  heir.harn(['checkpoint', 'create', 'taking over', '--sensitivity', 'project']);
  work(heir, 'badger');
  heir.compact('The host remembers aardvark');
  heir.end();
  const second = agent(box, 'codex', 'second-heir');
  second.harn(['resume']);
  second.prompt('Now the cheetah exporter');
  expect(second.compact()).toContain('aardvark');

  expect(box.json(['forget', '--session', 'source'])).toMatchObject({
    checkpoints: 2,
    shared_copies: 1,
    heirs: 2,
  });
  expect(box.storedText()).not.toContain('aardvark');
  expect(box.exists(folderOf('source'))).toBe(false);
  expect(generations(box, 'heir')).toEqual([1, 2, 3]);
  const briefing = second.compact();
  for (const kept of ['build the badger importer', 'Never rename badger', 'badger parser', 'cheetah'])
    expect(briefing).toContain(kept);
  expect(briefing).not.toContain('aardvark');
  expect(heir.status().phase).not.toBe('degraded');
});

test('copies are found after pruning took both journals, and an ancestor keeps its own work', () => {
  const box = scratch();
  const [ancestor, source, heir] = ['ancestor', 'source', 'heir'].map((id) => agent(box, 'claude-code', id));
  work(ancestor, 'zebra');
  ancestor.end();
  source.harn(['resume']);
  work(source, 'aardvark');
  source.end();
  heir.harn(['resume']);
  heir.prompt('Now the cheetah exporter');
  heir.end();
  backdate(box, '.harnery', 40 * DAY);
  box.harn(['gc']);
  const untouched = box.read(`${folderOf('ancestor')}/capsules/000001.json`);

  box.harn(['forget', '--session', 'source']);
  expect(box.storedText()).not.toContain('aardvark');
  expect(box.storedText()).toContain('cheetah');
  expect(box.read(`${folderOf('ancestor')}/capsules/000001.json`)).toBe(untouched);
});

test('a live session is erased with a warning, in every worktree, and goes on with new generations', () => {
  const box = scratch();
  box.git('worktree', 'add', '-q', '../linked');
  const session = agent(box, 'claude-code', 'live', { cwd: '../linked' });
  session.harn(['checkpoint', 'create', 'aardvark', '--sensitivity', 'project']);
  session.prompt('aardvark');
  fs.copyFileSync(
    box.path(box.files('../linked/.harnery/shared')[0]),
    `${box.path(box.files('../linked/.harnery/shared')[0])}.123`,
  );

  const { stdout, stderr } = box.tryHarn(['forget', '--session', 'live']);
  expect(stdout).toContain('Git history');
  expect(stderr).toContain('still live');
  expect(box.files('../linked/.harnery/shared')).toEqual([]);
  expect(box.files('.harnery/streams')).toEqual([]);
  expect(session.compact()).not.toContain('aardvark');
  expect(generations(box, 'live')).toEqual([2]);
});

test.each([[['--session', 'shares']], [['--all']]])(
  'forget %j reaches the other worktrees of a bare repository',
  (args) => {
    const box = scratch();
    box.git('clone', '-q', '--bare', '.', '../bare.git');
    for (const name of ['one', 'two']) box.git('-C', '../bare.git', 'worktree', 'add', '-q', `../${name}`);
    const create = ['checkpoint', 'create', 'aardvark', '--sensitivity', 'project'];
    box.harn([...create, '--session', 'shares', '--adapter', 'codex'], { cwd: '../one' });
    expect(box.files('../one/.harnery/shared')).toHaveLength(1);
    box.harn(['forget', ...args], { cwd: '../two' });
    expect(box.files('../one/.harnery/shared')).toEqual([]);
  },
);

test.each([
  [['--session', 'nobody']],
  [['--session', '../..']],
  [['--session', '']],
  [[]],
  [['--all', '--session', 'session-a']],
])('forget %j is an error that changes nothing', (args) => {
  const box = scratch();
  agent(box).prompt('keep me');
  const before = box.storedText();
  expect(box.tryHarn(['forget', ...args])).toMatchObject({ status: 1, stdout: '' });
  expect(box.storedText()).toBe(before);
});

test('--all erases the whole store, with broken settings too, and follows no link', () => {
  const box = scratch();
  agent(box).prompt('anything');
  box.write('../outside/file', 'not ours');
  fs.symlinkSync(box.path('../outside'), box.path('.harnery/shared'));
  box.write('.harnery.yaml', 'retention: [');
  expect(box.harn(['forget', '--all'])).toContain('Erased the whole store');
  expect(box.exists('.harnery')).toBe(false);
  expect(box.exists('../outside/file')).toBe(true);
  expect(box.harn(['forget', '--all'])).toContain('Nothing to erase');
});

test.runIf(process.platform === 'linux')('on a terminal --all asks first, unless given --yes', () => {
  const box = scratch();
  const onTerminal = (flags, input) =>
    box.run('script', ['-qec', `node '${CLI}' forget --all ${flags}`, '/dev/null'], { input });
  agent(box).prompt('anything');
  expect(onTerminal('', 'n\n')).toMatchObject({ status: 1, stdout: expect.stringContaining('[y/N]') });
  expect(box.exists('.harnery')).toBe(true);
  expect(onTerminal('--yes', '').status).toBe(0);
  expect(box.exists('.harnery')).toBe(false);
});

test('the start of an id erases nothing, and the error gives the whole of it', () => {
  const box = scratch();
  agent(box, 'claude-code', '0b8f6c1e-52d4').prompt('Add retries');
  const { status, stderr } = box.tryHarn(['forget', '--session', '0b8f6c1e']);
  expect([status, stderr]).toEqual([1, expect.stringContaining('whole id: 0b8f6c1e-52d4')]);
  expect(box.storedText()).toContain('Add retries');
});
