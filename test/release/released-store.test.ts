import fs from 'node:fs';
import { expect, test } from 'vitest';
import { agent, PACKAGE_ROOT, scratch } from '../support/index.ts';

/** A store written by release 0.1.0, or a later one, with its paths rewritten. Never edit one: `write-store.ts` adds another. */
function withReleasedStore(name = 'store-v1') {
  const box = scratch();
  fs.cpSync(`${PACKAGE_ROOT}/test/fixtures/${name}`, box.path('.harnery'), { recursive: true });
  return box;
}

test('every capsule opens, as stored, with its attachments', () => {
  const box = withReleasedStore();
  const capsules = box.capsules();
  expect(capsules.map(({ reason }) => reason)).toEqual([
    'manual',
    'pre_compact',
    'pre_compact',
    'stop_failure',
    'session_end',
  ]);
  for (const capsule of capsules) {
    const { diff: _, ...shown } = box.json(['checkpoint', 'show', capsule.capsule_id]);
    expect(shown).toEqual(capsule);
  }
  expect(box.json(['checkpoint', 'list'])).toHaveLength(5);
  expect(box.harn(['checkpoint', 'show', capsules[0].capsule_id])).toMatch(
    /Backoff helper[\s\S]*Add --retries[\s\S]*\+full jitter/,
  );
  expect(box.harn(['checkpoint', 'show', capsules[2].capsule_id])).toContain('We added retries.');
});

test('tasks, pins and every journal line are read', () => {
  const box = withReleasedStore();
  expect(box.json(['context', '--task', '1', '--full'])).toMatchObject({
    currentTask: { displayId: 'CTX-0001', title: 'Add retries' },
    progress: [{ displayId: 'PX-0001', itemType: 'Blocker' }],
    decisions: [{ text: 'Use full jitter' }],
    relatedTasks: [{ displayId: 'CTX-0002' }],
  });
  expect(box.json(['pin', '--session', 'first']).map(({ text }) => text)).toEqual([
    'Never edit vendor/',
    'Answer briefly',
  ]);
  expect(box.json(['recall', 'backoff', '--all-sessions'])).toMatchObject({
    sessions: expect.arrayContaining(['first', 'second']),
    unreadable_lines: 0,
  });
});

test.each([
  ['claude-code', 'first'],
  ['codex', 'second'],
])('a %s session carries on from it', (host, id) => {
  const box = withReleasedStore();
  const session = agent(box, host, id);
  const { generation } = session.status();
  session.preCompact();
  expect(session.status()).toMatchObject({ phase: 'checkpointed', generation: generation + 1, warnings: [] });
  const briefing = session.start('compact');
  for (const fact of [
    'Add retry with backoff',
    'pinned: Answer briefly',
    'next: Add --retries',
    'Wire the flags',
    'expected 3, got 4',
    'backoff.ts',
  ]) {
    expect(briefing).toContain(fact);
  }
});

test("the second release's store opens whole, with its dialogue, effects and import", () => {
  const box = withReleasedStore('store-v1-second');
  for (const capsule of box.capsules())
    expect(box.json(['checkpoint', 'show', capsule.capsule_id])).toMatchObject(capsule);
  expect(box.json(['recall', 'the', '--all-sessions'])).toMatchObject({
    sessions: expect.arrayContaining(['imported', 'first', 'second']),
    unreadable_lines: 0,
  });
  for (const file of box.files('.harnery')) if (file.endsWith('state.json')) fs.rmSync(box.path(file));
  const briefing = agent(box, 'claude-code', 'first').compact();
  for (const fact of [
    'No new dependencies',
    'full jitter',
    'Five',
    'Never edit vendor/',
    'Add --retries',
    'expected 3',
    'pushed',
  ])
    expect(briefing).toContain(fact);
});
