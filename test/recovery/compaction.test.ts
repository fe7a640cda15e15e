import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { agent, HOSTS, scratch } from '../support/index.ts';

describe.each(HOSTS)('%s', (host) => {
  test('goes from observing to checkpointed to recovered', () => {
    const session = agent(scratch(), host);
    session.prompt('Fix the parser');
    expect(session.status()).toMatchObject({ phase: 'observing', generation: 0, latest_capsule: null });
    expect(session.preCompact()).toBe('');
    expect(session.status()).toMatchObject({ phase: 'checkpointed', generation: 1 });
    expect(session.finishCompaction()).toContain('Current request (still being worked on)\n> Fix the parser');
    expect(session.status()).toMatchObject({ phase: 'recovered', degraded_reason: null });
  });

  test('a compaction with no checkpoint is degraded, and is briefed from the journal', () => {
    const session = agent(scratch(), host);
    session.prompt('Fix the parser');
    expect(session.finishCompaction('summary')).toMatch(
      /^harn: degraded .* from the journal[\s\S]*> Fix the parser/,
    );
    expect(session.status()).toMatchObject({
      phase: 'degraded',
      degraded_reason: 'no checkpoint was saved before this compaction',
    });
    session.compact();
    expect(session.status().phase).toBe('recovered');
  });

  test("A sibling session's checkpoint was loaded: nothing of another session's requests arrives", () => {
    const box = scratch();
    const [a, b] = [agent(box, host, 'a'), agent(box, host, 'b')];
    b.prompt('Write the docs');
    a.prompt('Drop the old tables');
    b.preCompact();
    a.preCompact();
    const briefing = b.finishCompaction();
    expect(briefing).toContain('Write the docs');
    expect(briefing).not.toContain('old tables');
  });

  test("A subagent's compaction used up the parent's briefing: each gets its own state", () => {
    const parent = agent(scratch(), host);
    const child = parent.subagent('child');
    parent.prompt('Fix the parser');
    parent.edit('parent.txt');
    child.edit('child.txt');
    parent.preCompact();
    if (host === 'codex') parent.send('PostCompact');
    child.preCompact();
    // Codex starts no session in a subagent: its next tool call is the first chance.
    const forChild =
      host === 'codex' ? child.send('PostCompact') + child.shell('ls') : child.finishCompaction();
    expect(forChild).toContain('Files you edited (1): child.txt');
    expect(forChild).not.toContain('Fix the parser');
    expect([child.status().phase, parent.status().phase]).toEqual(['recovered', 'checkpointed']);
    expect(parent.start('compact')).toMatch(
      /Fix the parser[\s\S]*Files you edited \(2\): parent\.txt, child\.txt/,
    );
  });
});

test('Claude Code is briefed after every compaction, even two that overlap without agent ids', () => {
  const session = agent(scratch());
  session.prompt('Fix the parser');
  session.preCompact();
  session.preCompact();
  for (const briefing of [session.start('compact'), session.start('compact')])
    expect(briefing).toMatch(/^harn: work state[\s\S]*Fix the parser/);
});

describe('Delivered twice, or never: Codex gets one briefing at the first chance', () => {
  const chances = {
    compact: (session) => session.start('compact'),
    resume: (session) => session.start('resume'),
    prompt: (session) => session.prompt('continue'),
  };

  test.each([[['compact', 'compact', 'prompt']], [['resume', 'prompt']], [['prompt', 'prompt']]])(
    '%j',
    (order) => {
      const session = agent(scratch(), 'codex');
      session.prompt('Fix the parser');
      for (let round = 0; round < 2; round++) {
        session.preCompact();
        expect(session.raw('PostCompact')).toBe('');
        const [first, ...later] = order.map((chance) => chances[chance](session));
        expect(first).toContain('Fix the parser');
        expect(later.join('')).toBe('');
      }
    },
  );

  test('none when the summary request failed, and one among hooks that race for it', async () => {
    const session = agent(scratch(), 'codex');
    session.preCompact();
    expect(session.prompt('Fix the parser')).toBe('');
    session.preCompact();
    session.send('PostCompact');
    const call = { tool_name: 'Bash', tool_input: { command: 'ls' } };
    const outputs = await Promise.all([1, 2, 3, 4].map(() => session.sendAsync('PostToolUse', call)));
    expect(outputs.filter(Boolean)).toHaveLength(1);
  });
});

test('a failed checkpoint is reported, and the briefing falls back to the one before', () => {
  const box = scratch();
  const session = agent(box);
  session.compact();
  const attachments = session.status().latest_capsule.replace(/capsules.*/, 'attachments');
  fs.rmSync(attachments, { recursive: true });
  box.write(attachments, 'in the way');
  session.prompt('Newer than the checkpoint');
  session.preCompact();
  expect(session.status()).toMatchObject({
    phase: 'degraded',
    degraded_reason: expect.stringContaining('the checkpoint failed'),
  });
  fs.rmSync(attachments);
  expect(session.start('compact')).toMatch(
    /degraded .* older checkpoint \(checkpoint 1[\s\S]*Newer than the checkpoint/,
  );
});

test('a lost journal is refilled from the latest capsule', () => {
  const box = scratch();
  const session = agent(box);
  session.prompt('Fix the parser');
  session.edit('parser.ts');
  session.preCompact();
  for (const file of box.files('.harnery').filter((name) => /journal|state/.test(name)))
    fs.rmSync(box.path(file));
  expect(session.finishCompaction()).toMatch(
    /Current request \(still being worked on\)\n> Fix the parser[\s\S]*parser\.ts/,
  );
  expect(session.compact()).toContain('Fix the parser');
});

test('a note reaches the briefing across a PreCompact, which saves the current state', () => {
  const box = scratch();
  const session = agent(box);
  session.prompt('Fix the parser');
  box.harn(['checkpoint', 'create', '--note', 'the lexer is fine', '--note', 'ask about tabs']);
  session.edit('parser.ts');
  expect(session.compact()).toMatch(/note: the lexer is fine\n\| note: ask about tabs/);
  expect(box.capsules()).toMatchObject([
    {
      generation: 1,
      reason: 'manual',
      report: { notes: ['the lexer is fine', 'ask about tabs'] },
      work: { touched_files: [] },
    },
    { generation: 2, reason: 'pre_compact', report: { notes: [] }, work: { touched_files: ['parser.ts'] } },
  ]);
});

test("the host's summary is kept beside the checkpoint, whose bytes stay as they were", () => {
  const box = scratch();
  const session = agent(box);
  session.harn(['pin', 'Use tabs']);
  session.edit('kept.ts');
  session.edit('forgotten.ts');
  session.preCompact();
  const capsule = session.status().latest_capsule;
  const before = box.read(capsule);
  session.finishCompaction('We worked on kept.ts.');
  expect(box.read(capsule)).toBe(before);
  expect(box.harn(['checkpoint', 'show'])).toMatch(
    /We worked on kept\.ts\.\n\nThe summary left out\n {2}pin "Use tabs"\n {2}file forgotten\.ts\n/,
  );
});

test('steer_summary speaks only to a host that passes it on', () => {
  const box = scratch();
  box.write('.harnery.yaml', 'briefing: { steer_summary: true }');
  const session = agent(box);
  session.checklist({ 'Write the lexer': 'completed', 'Write the parser': 'pending' });
  expect(session.preCompact()).toMatch(
    /^In addition to any instructions above.*\nOpen: "Write the parser"\.\n$/,
  );
  expect(agent(box, 'codex', 'other').preCompact()).toBe('');
});
