import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { ADAPTERS } from '../../adapters/index.ts';
import { agent, HOOK_FILES, installedCommands, PACKAGE_ROOT, scratch } from '../support/index.ts';

const PAYLOADS = path.join(PACKAGE_ROOT, 'test/fixtures/payloads');

/** A payload's file is named EVENT.CASE. */
const eventOf = (name) => name.slice(0, name.lastIndexOf('.'));

function payloadsOf(host) {
  return fs.readdirSync(path.join(PAYLOADS, host)).map((file) => ({
    name: file.replace('.json', ''),
    text: fs.readFileSync(path.join(PAYLOADS, host, file), 'utf8'),
  }));
}

/** Runs a recorded payload, moved into the scratch repository, through the hook that `host` has for `event`. */
function play(box, host, event, text, env = {}) {
  const [command] = installedCommands(box, HOOK_FILES[host], event);
  const input = text.replace(
    /(?<=")(\/home\/dev\/project|\/home\/dev\/scratch\/proj|\/project)(?=["/])/g,
    box.repo,
  );
  return box.run('/bin/sh', ['-c', command], { input, env });
}

function playNamed(box, host, ...names) {
  for (const name of names) {
    const payload = JSON.parse(payloadsOf(host).find((each) => each.name === name).text);
    play(
      box,
      host,
      eventOf(name),
      JSON.stringify({ ...payload, session_id: 'one', conversation_id: 'one', thread_id: 'one' }),
    );
  }
  box.harn(['checkpoint', 'create']);
  return box.capsules().at(-1);
}

function wired(host) {
  const box = scratch();
  box.harn(['init', '--adapter', host, '--yes']);
  return box;
}

/** What each host accepts on stdout, by event. Any other event must print nothing. */
const nested = (event) => ({
  hookSpecificOutput: { hookEventName: event, additionalContext: expect.any(String) },
});
const ACCEPTED = {
  'claude-code': { SessionStart: nested('SessionStart') },
  codex: Object.fromEntries(
    ['SessionStart', 'UserPromptSubmit', 'PostToolUse'].map((event) => [event, nested(event)]),
  ),
  cursor: { sessionStart: { additional_context: expect.any(String) } },
  gemini: {
    BeforeAgent: nested('BeforeAgent'),
    AfterTool: nested('AfterTool'),
    BeforeModel: {
      hookSpecificOutput: { hookEventName: 'BeforeModel', llm_request: { messages: expect.any(Array) } },
    },
  },
  copilot: Object.fromEntries(
    ['sessionStart', 'userPromptSubmitted', 'postToolUse'].map((event) => [
      event,
      { additionalContext: expect.any(String) },
    ]),
  ),
  opencode: Object.fromEntries(
    ['session.created', 'chat.message', 'experimental.chat.messages.transform'].map((event) => [
      event,
      { context: expect.any(String) },
    ]),
  ),
};

describe.each(ADAPTERS)('$id', (adapter) => {
  const isWired = ({ name }) => adapter.events.some((event) => event.name === eventOf(name));
  const payloads = payloadsOf(adapter.id);

  test('has a payload for each event that it wires', () => {
    const covered = new Set(payloads.map(({ name }) => eventOf(name)));
    expect(adapter.events.filter(({ name }) => !covered.has(name))).toEqual([]);
  });

  test('parses the events that it wires, and no others', () => {
    for (const payload of payloads) {
      const hook = adapter.events.find(({ name }) => name === eventOf(payload.name))?.hook;
      const event = adapter.parse(JSON.parse(payload.text), {}, { hook, lacks() {} });
      const expected =
        isWired(payload) && !/PreCompress.auto/.test(payload.name) ? eventOf(payload.name) : undefined;
      expect(event?.name, payload.name).toBe(expected);
    }
  });

  test('Wrong output shape: every hook exits 0 and prints only what its event accepts', () => {
    const box = wired(adapter.id);
    box.harn(['checkpoint', 'create', '--note', 'something to offer']);
    let replies = 0;
    for (const { name, text } of payloads.filter(isWired)) {
      const event = eventOf(name);
      const { status, stdout, stderr } = play(box, adapter.id, event, text, { HARN_LOG: 'debug' });
      expect({ status, stderr }, name).toEqual({ status: 0, stderr: '' });
      if (stdout !== '') expect(JSON.parse(stdout), name).toEqual(ACCEPTED[adapter.id][event]);
      if (stdout !== '') replies++;
    }
    expect(replies).toBeGreaterThan(0);
    expect(box.read('.harnery/logs/harn.log')).not.toContain('"level":50');
  });
});

test("Claude Code's payloads become work state", () => {
  const capsule = playNamed(
    wired('claude-code'),
    'claude-code',
    ...[
      'SessionStart.resume',
      'UserPromptSubmit.plain',
      'PostToolUse.Edit',
      'PostToolUse.Write',
      'PostToolUse.Write-subagent',
    ],
    ...[
      'TaskCreated.basic',
      'PostToolUse.TaskCreate',
      'TaskCompleted.basic',
      'PostToolUseFailure.Bash',
      'Stop.basic',
    ],
  );
  expect(capsule.session).toEqual({
    session_id: 'one',
    instance_id: 'one',
    adapter: 'claude-code',
    model: 'claude-opus-5-6',
  });
  expect(capsule.context).toMatchObject({ used_tokens: 1020, window_tokens: 1_000_000 });
  expect(capsule.work).toMatchObject({
    objective: 'USER_ONE fix it',
    turn_summary: 'FINAL_ONE',
    last_tool: 'Bash',
    touched_files: ['a.txt', 'new.txt', 'sub.txt'],
    checklist: [{ text: 'TASK_ONE', status: 'completed' }],
    commands: [{ outcome: 'failed', exit_code: 3 }],
  });
  expect(JSON.stringify(capsule)).not.toMatch(/ALPHA_EDITED|NEW_CONTENT/);
});

test("Codex's payloads become work state", () => {
  const { work, context } = playNamed(
    wired('codex'),
    'codex',
    ...[
      'UserPromptSubmit.prompt',
      'PostToolUse.update_plan',
      'PostToolUse.apply_patch',
      'PostToolUse.apply_patch-move-delete',
    ],
    ...[
      'PostToolUse.apply_patch-via-shell',
      'PostToolUse.shell-exit3',
      'PostModelRequest.completed',
      'Stop.completed',
    ],
  );
  expect(work).toMatchObject({
    touched_files: ['a.txt', 'README.md', 'R2.md', 'sub/f', 'viashell.txt'],
    checklist: [{ status: 'completed' }, { text: 'PLAN-TWO', status: 'in_progress' }],
    commands: [{ outcome: 'unknown', exit_code: null }],
    turn_summary: 'ANSWER-1',
  });
  expect(context).toEqual({ used_tokens: 1000, source: 'payload', observed_at: expect.any(String) });
});

test('Cursor gets a heartbeat, a journal and manual checkpoints, but no compaction hook', () => {
  const box = wired('cursor');
  const names = [
    'beforeSubmitPrompt.synthetic-docs',
    'afterFileEdit.synthetic-docs',
    'postToolUse.synthetic-reported-shell',
  ];
  expect(playNamed(box, 'cursor', ...names)).toMatchObject({
    session: { adapter: 'cursor' },
    work: {
      objective: 'fix the test',
      touched_files: ['a.txt'],
      commands: [{ command: 'npm test', outcome: 'passed' }],
    },
  });
  expect(box.read(HOOK_FILES.cursor)).not.toMatch(/compact/i);
});

test.each(['aborted', 'error'])('a Cursor turn that stops as %s leaves its request open', (status) => {
  const box = scratch();
  const session = agent(box, 'cursor');
  const statusAfter = (stop) => {
    session.raw('stop', { status: stop });
    box.harn(['checkpoint', 'create']);
    return box.capsules().at(-1).work.requests[0].status;
  };
  session.raw('beforeSubmitPrompt', { prompt: 'Fix the parser' });
  expect(statusAfter(status)).toBe('open');
  expect(statusAfter('completed')).not.toBe('open');
});

test("Cursor's and Copilot CLI's payloads are never recorded as Claude Code's", () => {
  const box = scratch();
  agent(box);
  for (const { name, text } of payloadsOf('copilot').filter(({ name }) => name.includes('via-claude'))) {
    expect(play(box, 'claude-code', eventOf(name), text).stdout).toBe('');
  }
  const [cursorPrompt] = payloadsOf('cursor').filter(({ name }) => name.startsWith('beforeSubmitPrompt'));
  play(box, 'claude-code', 'UserPromptSubmit', `\ufeff${cursorPrompt.text}`);
  play(
    box,
    'claude-code',
    'UserPromptSubmit',
    cursorPrompt.text.replace('beforeSubmitPrompt', 'UserPromptSubmit'),
  );
  expect(box.files('.harnery')).toEqual(['.harnery/.gitignore']);
});
