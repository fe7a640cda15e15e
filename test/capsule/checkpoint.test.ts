import fs from 'node:fs';
import { expect, test } from 'vitest';
import { agent, scratch } from '../support/index.ts';

test('a capsule is a private file under the xxh64 of its session, shown as stored', () => {
  const box = scratch();
  const created = box.json([
    'checkpoint',
    'create',
    '--session',
    'abc',
    '--adapter',
    'codex',
    '--reason',
    'pressure',
  ]);
  // The published xxh64 of "abc".
  const path = box.path('.harnery/context/44bc2cf5ad770999/capsules/000001.json');
  expect(created).toEqual({
    capsule_id: expect.stringMatching(/^[0-9A-Z]{26}$/),
    file_count: 0,
    generation: 1,
    path,
    phase: 'checkpointed',
  });
  expect([path, `${path}/..`, '.harnery'].map((file) => fs.statSync(box.path(file)).mode & 0o777)).toEqual([
    0o600, 0o700, 0o700,
  ]);
  expect(box.json(['checkpoint', 'show', '--session', 'abc'])).toEqual(JSON.parse(box.read(path)));
  expect(box.json(['checkpoint', 'status', '--session', 'abc'])).toMatchObject({
    state: { phase: 'checkpointed', generation: 1, latest_capsule: path, latest_context: null },
    identity: { session_id: 'abc', instance_id: 'abc', adapter: 'codex' },
  });
  expect(box.git('status', '--porcelain')).toBe('');
});

test('show takes a unique prefix in any letter case, and explains any other', () => {
  const box = scratch();
  expect(box.tryHarn(['checkpoint', 'show']).stderr).toContain('has no checkpoint');
  const { capsule_id } = box.json(['checkpoint', 'create', '--note', 'the first']);
  box.harn(['checkpoint', 'create']);
  expect(box.harn(['checkpoint', 'show', capsule_id.slice(0, 14).toLowerCase()])).toContain('- the first');
  const errorOf = (id) => JSON.parse(box.tryHarn(['checkpoint', 'show', id, '--json']).stderr).error.code;
  expect([errorOf('01'), errorOf('ZZZ')]).toEqual(['ambiguous_checkpoint', 'unknown_checkpoint']);
  expect(box.tryHarn(['checkpoint', 'show', '1']).stderr).toContain('Give the id, not the number');
});

test("hooks' and agents' checkpoints are unreviewed, and each names the one that it supersedes", () => {
  const box = scratch();
  const session = agent(box);
  session.preCompact();
  session.harn(['checkpoint', 'create']);
  box.harn(['checkpoint', 'create', '--session', 'operator']);
  const capsules = box.capsules();
  expect(
    capsules.map(({ author, review_status, recipient, supersedes }) => [
      author,
      review_status,
      recipient,
      supersedes,
    ]),
  ).toEqual([
    ['hook', 'unreviewed', 'next-agent', undefined],
    ['agent', 'unreviewed', 'next-agent', capsules[0].capsule_id],
    ['operator', undefined, 'next-agent', capsules[1].capsule_id],
  ]);
});

test('a stream is the override, else the branch; similar branch names stay apart; work survives a switch', () => {
  const box = scratch();
  const session = agent(box);
  session.prompt('Fix the parser');
  for (const branch of ['feat/a-b', 'feat-a/b']) {
    box.git('switch', '--quiet', '--create', branch);
    session.preCompact();
  }
  box.write('.harnery.yaml', 'stream: from-settings');
  box.harn(['checkpoint', 'create']);
  box.harn(['checkpoint', 'create'], { env: { HARN_STREAM: '../from-env' } });
  box.harn(['checkpoint', 'create', '--stream', 'from-flag'], { env: { HARN_STREAM: 'from-env' } });
  expect(box.capsules().map(({ stream, supersedes, work }) => [stream, supersedes, work.objective])).toEqual(
    ['feat/a-b', 'feat-a/b', 'from-settings', '../from-env', 'from-flag'].map((stream) => [
      stream,
      undefined,
      'Fix the parser',
    ]),
  );
});
