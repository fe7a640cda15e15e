import { expect, test } from 'vitest';
import { agent, bytes, scratch } from '../support/index.ts';

/** The lines under "Changed since the checkpoint" once `change` has come between the checkpoint and the briefing. */
function driftAfter(session, change) {
  session.preCompact();
  change();
  const section = session.finishCompaction().split('\n\nChanged since the checkpoint\n')[1];
  return section?.split('\n\n')[0].split('\n') ?? [];
}

test('says nothing when nothing changed, even if a file was saved again', () => {
  const box = scratch();
  box.write('a.txt', 'one');
  expect(driftAfter(agent(box), () => box.write('a.txt', 'one'))).toEqual([]);
});

test('tells new, no longer changed, changed in status and edited again apart', () => {
  const box = scratch();
  for (const file of ['README.md', 'staged.txt', 'again.txt']) box.write(file, 'one');
  const lines = driftAfter(agent(box), () => {
    box.git('restore', 'README.md');
    box.git('add', 'staged.txt');
    box.write('again.txt', 'two');
    box.write('new.txt', '');
  });
  expect(lines.sort()).toEqual([
    '- README.md is no longer changed, from outside (a person or a shell command)',
    '- again.txt edited again, from outside (a person or a shell command)',
    '- new.txt is newly changed (untracked), from outside (a person or a shell command)',
    '- staged.txt was untracked, now added and staged',
  ]);
});

test('names a change of branch, new commits and rewritten history', () => {
  const box = scratch();
  const session = agent(box);
  const moved = driftAfter(session, () => {
    box.git('switch', '--quiet', '--create', 'next');
    box.commit('One');
    box.commit('Two');
  });
  expect(moved).toEqual([
    '- branch changed from main to next',
    expect.stringMatching(/^- 2 new commits: \w+ "Two", \w+ "One"$/),
  ]);
  const amended = driftAfter(session, () => box.git('commit', '--amend', '--allow-empty', '-m', 'Reworded'));
  expect(amended).toEqual([expect.stringMatching(/history rewritten; 1 new commit: \w+ "Reworded"/)]);
});

test('stays exact with 5,000 dirty files', () => {
  const box = scratch();
  for (let index = 0; index < 5000; index++) box.write(`generated/file-${index}.txt`, 'one');
  const lines = driftAfter(agent(box), () => box.write('generated/file-17.txt', 'two'));
  expect(lines).toEqual([expect.stringContaining('- generated/file-17.txt edited again')]);
  const [capsule] = box.capsules();
  expect(bytes(JSON.stringify(capsule))).toBeLessThanOrEqual(32_768);
  expect(capsule.repo.changed_files.length + capsule.omitted.changed_files).toBe(5000);
});

test('is unknown, never clean, when git fails on either side', () => {
  const box = scratch();
  const session = agent(box);
  expect(driftAfter(session, () => box.program('git', 'echo "fatal: broken" >&2; exit 128'))).toEqual([
    '- unknown (git failed: fatal: broken)',
  ]);
  const repaired = driftAfter(session, () => box.program('git', 'exec /usr/bin/git "$@"'));
  expect(repaired).toEqual(['- unknown (at the checkpoint, git failed: fatal: broken)']);
  expect(box.capsules()[1].repo).toMatchObject({ dirty: null, diff_files: null });
});

test.each([
  ['prints one byte too many and exits 0', 'head -c 100000001 /dev/zero', 'too much output'],
  ['never stops printing', 'exec cat /dev/zero', 'too much output'],
  ['is killed', 'kill -TERM $$', 'SIGTERM'],
])('is unknown, with the cause, when git %s', (_, script, cause) => {
  const box = scratch();
  box.program('git', `case "$*" in *status*) ${script} ;; *) exec /usr/bin/git "$@" ;; esac`);
  box.harn(['checkpoint']);
  expect(box.capsules()[0].repo).toMatchObject({ dirty: null, unknown_reason: `git failed: ${cause}` });
});

test('says which session changed a file, also after that session has ended', () => {
  const box = scratch();
  const [mine, other] = [agent(box), agent(box, 'codex', 'other')];
  const lines = driftAfter(mine, () => {
    other.edit('theirs.txt');
    other.edit('overwritten.txt');
    other.end();
    box.write('overwritten.txt', 'by hand');
    mine.subagent('helper').edit('mine.txt');
  });
  expect(lines).toEqual([
    '- mine.txt is newly changed (untracked), by this session',
    expect.stringMatching(/^- overwritten\.txt .* by another session \(codex other\), then from outside/),
    '- theirs.txt is newly changed (untracked), by another session (codex other)',
  ]);
});

test('says who undid or deleted uncommitted work, and blames nobody for a commit', () => {
  const box = scratch();
  box.commit('More', { 'deleted.txt': 'one' });
  const [mine, other] = [agent(box), agent(box, 'codex', 'other')];
  for (const file of ['README.md', 'deleted.txt', 'committed.txt']) mine.edit(file);
  const lines = driftAfter(mine, () => {
    other.edit('README.md', 'hello\n');
    box.run('rm', ['deleted.txt']);
    box.git('add', 'committed.txt');
    box.git('commit', '--quiet', '-m', 'Keep it');
  });
  expect(lines.slice(1).sort()).toEqual([
    '- README.md is no longer changed, by another session (codex other)',
    '- committed.txt is no longer changed',
    '- deleted.txt was modified, now deleted, from outside (a person or a shell command)',
  ]);
});
