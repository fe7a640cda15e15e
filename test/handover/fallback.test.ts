import fs from 'node:fs';
import { expect, test } from 'vitest';
import { agent, scratch } from '../support/index.ts';

const reasons = (box) => box.capsules().map(({ reason }) => reason);

test.each([
  ['rate_limit', ['stop_failure']],
  ['overloaded', ['stop_failure']],
  ['server_error', ['stop_failure']],
  ['billing_error', ['stop_failure']],
  ['authentication_failed', []],
  ['invalid_request', []],
])('StopFailure with %s leaves %j', (error, expected) => {
  const box = scratch();
  const session = agent(box);
  session.prompt('Fix the parser');
  expect(session.raw('StopFailure', { error, last_assistant_message: 'API Error' })).toBe('');
  expect(reasons(box)).toEqual(expected);
  session.end();
  expect(box.capsules()).toMatchObject([
    { work: { failure: error, turn_summary: null, requests: [{ status: 'open' }] } },
  ]);
});

test("a subagent's failure is its own, but the summariser's is the session's", () => {
  const box = scratch();
  const session = agent(box);
  session.prompt('Fix the parser');
  session.subagent('child').hitLimit();
  expect(reasons(box)).toEqual([]);
  session.send('StopFailure', { error: 'rate_limit', agent_id: 'summariser' });
  expect(box.capsules()).toMatchObject([{ session: { instance_id: session.id } }]);
});

test('nothing is saved when there is no work to recover, nor for each checklist item', () => {
  const box = scratch();
  const idle = agent(box, 'claude-code', 'idle');
  idle.start();
  idle.hitLimit();
  idle.end();
  const busy = agent(box, 'claude-code', 'busy');
  busy.send('TaskCreated', { task_id: '1', task_subject: 'Lexer' });
  busy.send('TaskCompleted', { task_id: '1', task_subject: 'Lexer' });
  expect(reasons(box)).toEqual([]);
  busy.end();
  expect(box.capsules()).toMatchObject([
    { reason: 'session_end', work: { checklist: [{ text: 'Lexer', status: 'completed' }] } },
  ]);
});

test('a StopFailure hook that is killed before its checkpoint leaves the job to SessionEnd', () => {
  const box = scratch();
  const session = agent(box);
  session.prompt('Fix the parser');
  // Git's parent is the hook.
  box.program('git', 'kill -9 $PPID');
  session.hitLimit();
  expect(reasons(box)).toEqual([]);
  fs.rmSync(`${box.bin}/git`);
  session.end();
  expect(reasons(box)).toEqual(['stop_failure']);
});

test("Codex's retries make one checkpoint, and one that succeeds puts the session back to work", () => {
  const box = scratch();
  const session = agent(box, 'codex');
  session.prompt('Fix the parser');
  for (const attempt_number of [1, 2])
    session.send('PostModelRequest', { status: 'failed', error: 'words not seen before', attempt_number });
  session.send('PostModelRequest', { status: 'completed' });
  expect(reasons(box)).toEqual(['stop_failure']);
  expect(agent(box, 'claude-code', 'next').start()).toBe('');
  session.send('PostModelRequest', {
    status: 'failed',
    error: "Codex ran out of room in the model's context window.",
  });
  expect(reasons(box)).toEqual(['stop_failure']);
});

test('--checkpoint-stop saves each reply, and skips only unchanged state', () => {
  const box = scratch();
  box.harn(['init', '--adapter', 'claude-code', '--yes', '--checkpoint-stop']);
  const session = agent(box);
  session.prompt('Fix the parser');
  session.edit('a.ts', 'one');
  session.reply('Fixed.');
  box.write('a.ts', 'one');
  session.reply('Fixed.');
  expect(box.capsules()).toMatchObject([{ reason: 'stop', work: { turn_summary: 'Fixed.' } }]);
  box.write('a.ts', 'two');
  session.reply('Fixed.');
  expect(reasons(box)).toEqual(['stop', 'stop']);
});

test('usage writes one pressure checkpoint per crossing, and only of a known window', () => {
  const box = scratch();
  const session = agent(box, 'codex');
  const use = (total_tokens) =>
    session.send('PostModelRequest', { status: 'completed', token_usage: { total_tokens } });
  use(900_000);
  expect(session.status().latest_context).toEqual({
    used_tokens: 900_000,
    source: 'payload',
    observed_at: expect.any(String),
  });
  box.write('.harnery.yaml', 'context: { window_tokens: 1000, pressure_percent: 50 }');
  for (const tokens of [400, 600, 700, 100, 550]) use(tokens);
  expect(box.capsules().map(({ reason, context }) => [reason, context.used_percent])).toEqual([
    ['pressure', 60],
    ['pressure', 55],
  ]);
});

test('the transcript is not read unless the settings ask for counters', () => {
  const box = scratch();
  const session = agent(box);
  const record = {
    type: 'assistant',
    message: { content: 'TRANSCRIPT TEXT', usage: { input_tokens: 40, output_tokens: 2 } },
  };
  box.write('../transcript.jsonl', `${JSON.stringify(record)}\n`);
  const stop = () => session.send('Stop', { transcript_path: box.path('../transcript.jsonl') });
  stop();
  expect(session.status().latest_context).toBeNull();
  box.write('.harnery.yaml', 'transcript: counters');
  stop();
  expect(session.status().latest_context).toMatchObject({ used_tokens: 42, source: 'transcript' });
  expect(box.storedText()).not.toContain('TRANSCRIPT TEXT');
});
