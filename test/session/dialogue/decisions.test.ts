import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { agent, bytes, PACKAGE_ROOT, scratch } from '../../support/index.ts';

const REFUSED =
  "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n";

/** Sends payloads as the host did, in this session's turn. */
function replay(session, ...names) {
  for (const name of names) {
    const file = path.join(PACKAGE_ROOT, 'test/fixtures/payloads', session.host, `${name}.json`);
    const { session_id, cwd, transcript_path, prompt_id, turn_id, ...fields } = JSON.parse(
      fs.readFileSync(file, 'utf8').replaceAll('/home/dev/project', session.cwd),
    );
    session.send(fields.hook_event_name, fields);
  }
}

const refuse = (session, command, feedback) =>
  session.send('PostToolBatch', {
    tool_calls: [{ tool_name: 'Bash', tool_input: { command }, tool_response: REFUSED + feedback }],
  });

const CLAUDE_CODE_TURN = [
  'PostToolUse.AskUserQuestion-typed',
  'PostToolBatch.denied-with-feedback',
  'PostToolBatch.plan-rejected',
  'PostToolUse.ExitPlanMode',
  'SubagentStop.report',
  'SubagentStop.side-question',
  'PostToolBatch.reads-and-searches',
  'MessageDisplay.mid-turn',
];

test("Claude Code's answers, refusals, plans and findings are briefed and recalled, and never shared", () => {
  const box = scratch();
  const session = agent(box);
  session.begin('Speed up the export');
  replay(session, ...CLAUDE_CODE_TURN);
  const briefing = session.compact();
  for (const lines of [
    '| agent asked: Which one for tests?\n> answered: DuckDB, in memory only',
    '| agent tried: `touch one.txt && rm -rf build`\n> refused: Do not delete build, it is checked in',
    '| 2. Add an index\n> said of the plan: Keep the cache, billing reads it',
    "| the user approved the agent's plan (/home/dev/.claude/plans/plan-the-speed-up-zazzy-truffle.md): # Plan\n| 1. Keep the cache",
    '| subagent: The cause is a stale cache in src/cache.ts.',
    '| agent, while working: I looked around first.',
    'Files read most: a.txt\n',
  ])
    expect(briefing).toContain(lines);
  expect(briefing).not.toContain('R_THREE');
  expect(box.harn(['recall', 'DuckDB'])).toMatch(/the user answered[\s\S]*> DuckDB/);
  expect(box.harn(['recall', 'stale cache'])).toContain('| The cause is a stale cache');
  box.harn(['export']);
  const shared = [box.read('AGENTS.md'), box.run('sh', ['-c', 'cat .harnery/shared/*']).stdout].join();
  expect(shared).not.toMatch(/DuckDB|checked in|billing/);
});

test("Codex's answers, approval and stopped call are briefed", () => {
  const session = agent(scratch(), 'codex');
  session.begin('Speed up the export');
  replay(session, 'PostToolUse.request_user_input', 'UserPromptSubmit.question-reply', 'SubagentStop.report');
  replay(session, 'PermissionRequest.shell', 'Interrupt.user');
  session.turn = 'approval';
  replay(session, 'UserPromptSubmit.plan-approved-after-clear');
  const briefing = session.compact();
  for (const lines of [
    '| agent asked: Which one for tests?\n> answered: SQLite; in memory only',
    '| agent asked: Which database should we use?\n> answered: SQLite',
    '| subagent: The cause is a stale cache',
    '| the user stopped the turn once asked to allow: `touch x`',
    "| the user approved the agent's plan (/home/dev/.codex/attachments/",
  ])
    expect(briefing).toContain(lines);
  expect(briefing).not.toContain('questionItemId');
});

test('a refusal that is recorded late still lands in its turn, even after the checkpoint', () => {
  const session = agent(scratch());
  session.begin('Clean up');
  const first = session.turn;
  session.reply('I left it.');
  session.begin('Now the docs');
  const second = session.turn;
  session.preCompact();
  session.turn = first;
  refuse(session, 'rm -rf build', 'it is checked in');
  session.turn = second;
  const briefing = session.finishCompaction();
  expect(briefing).toMatch(/^harn: work state saved/);
  expect(briefing).toContain(
    'Clean up\n| agent tried: `rm -rf build`\n> refused: it is checked in\n| agent: I left it.',
  );
});

test('a hook that comes late does not undo a limit', () => {
  const box = scratch();
  const session = agent(box);
  session.begin('Clean up');
  session.hitLimit();
  replay(session, 'MessageDisplay.mid-turn', 'SubagentStop.report');
  expect(agent(box, 'codex', 'next').start()).toMatch(/rate.limit/);
});

test('a plan whose approval clears the context goes to the new session, and one that was turned down does not', () => {
  const box = scratch();
  const cleared = (id, ...answer) => {
    const planner = agent(box, 'claude-code', id);
    planner.begin('Plan the speed-up');
    replay(planner, 'PermissionRequest.ExitPlanMode', ...answer);
    planner.end();
    const successor = agent(box, 'claude-code', `after-${id}`);
    successor.start('clear');
    return successor.compact();
  };
  expect(cleared('refusing', 'Interrupt.permission-denied')).not.toContain('Drop the cache');
  expect(cleared('approving')).toMatch(
    /> Plan the speed-up\n\| the user approved the agent's plan.*\n\| 1\. Drop the cache/,
  );
});

test('only the MCP calls that changed something are listed, with what identifies the result', () => {
  const box = scratch();
  const session = agent(box);
  const call = (name, input, text) => session.tool(`mcp__${name}`, input, [{ type: 'text', text }]);
  session.begin('File it');
  call('tracker__list_issues', {}, '{"id":"OPS-1"}');
  call('tracker__get_issue_comment', {}, '{"id":"OPS-2"}');
  call('playwright__browser_file_upload', {}, 'OPS-3');
  call('db__query', { sql: 'select 1' }, 'OPS-4');
  call('tracker__create_issue', {}, 'Error: 422 Validation Failed');
  call('chat__post_message', {}, '{"ok":false,"error":"channel_not_found"}');
  session.tool('mcp__chat__post_message', {}, { isError: true, content: [{ type: 'text', text: 'No' }] });
  call('db__query', { sql: 'delete from tenants' }, '12 rows');
  call(
    'tracker__createIssue',
    { title: 'Slow export' },
    '{"key":"OPS-71","body":"long","url":"https://example.com/OPS-71"}',
  );
  expect(session.compact()).toContain(
    'MCP tools\n- db query "delete from tenants", which returned "12 rows"\n- tracker createIssue "Slow export", which returned "OPS-71 https://example.com/OPS-71"\n\n',
  );
  expect(box.harn(['recall', 'OPS-71'])).toContain('MCP call');
  expect(session.harn(['checkpoint', 'show'])).toContain('tracker createIssue');
});

test("answers and feedback are the user's words to every privacy setting", () => {
  const stored = (box) => box.run('grep', ['-rh', '', '.harnery']).stdout;
  const off = scratch();
  off.write('.harnery.yaml', 'privacy: { record_prompts: false }');
  const quiet = agent(off);
  quiet.begin('Speed up the export');
  replay(quiet, ...CLAUDE_CODE_TURN);
  expect(quiet.compact()).toContain('the user refused this call: `touch one.txt');
  expect(stored(off)).not.toMatch(/DuckDB|checked in|billing|Speed up/);

  const box = scratch();
  box.write('.harnery.yaml', 'privacy: { redact_patterns: [Hushco] }');
  const session = agent(box);
  session.begin('Clean up');
  refuse(session, 'echo swordfish9 | docker login --password-stdin Hushco', 'Hushco needs the lantern file');
  session.end();
  expect(stored(box)).not.toMatch(/swordfish9|Hushco(?!"\])/);
  const heir = agent(box, 'claude-code', 'heir');
  heir.begin(box.harn(['handoff', '--to', 'claude-code', '--print', '--session', session.id]));
  refuse(heir, 'rm notes.txt', 'the notes stay');
  expect(heir.compact()).toContain('lantern');
  box.harn(['forget', '--session', session.id, '--yes']);
  expect(stored(box)).not.toContain('lantern');
  expect(heir.compact()).toContain('> refused: the notes stay');
});

test("a handoff has its own budget and the host's summary, unless the user set a size", () => {
  const box = scratch();
  const session = agent(box);
  session.begin('hello');
  const filler = Array.from({ length: 300 }, (_, n) => `- Table ${n} was looked at and needs nothing.`).join(
    '\n',
  );
  session.compact(
    `<analysis>Scratch notes</analysis><summary>\n1. Primary Request:\n   Move billing to the new ledger.\n\n2. Problem Solving:\n${filler}\n\n3. Pending Tasks:\n   Backfill March.\n</summary>`,
  );
  for (let turn = 0; turn < 7; turn++) {
    session.begin(`Why is report ${turn} slow?`);
    session.reply(filler.replaceAll('Table', `Index ${turn}.`));
  }
  const handoff = () => box.harn(['handoff', '--to', 'codex', '--print', '--session', session.id]);
  const text = handoff();
  const [summary] = /The host's summary[\s\S]*?\n\n/.exec(text);
  expect(summary).toMatch(/harn checkpoint show \w{26}[\s\S]*\| Move billing[\s\S]*\| Backfill March/);
  expect(summary).not.toContain('Scratch notes');
  expect(box.harn(['checkpoint', 'show', /show (\w{26})/.exec(summary)[1]])).toContain('Table 299');
  expect(bytes(summary)).toBeLessThanOrEqual(5002);
  expect(bytes(text)).toBeGreaterThan(15_000);
  expect(bytes(text)).toBeLessThanOrEqual(16_001);
  expect(box.harn(['resume'])).toContain('Move billing');
  expect(session.compact()).not.toContain('Move billing');
  box.write('.harnery.yaml', 'briefing: { max_bytes: 4000 }');
  expect(bytes(handoff())).toBeLessThanOrEqual(4001);
});

test('a turn whose prompt is not recorded does not pass for the latest request', () => {
  const box = scratch();
  box.write('.harnery.yaml', 'privacy: { record_prompts: false }');
  const session = agent(box);
  session.begin('Clean up');
  refuse(session, 'rm notes.txt', 'the notes stay');
  session.send('Interrupt');
  session.begin('Write the docs');
  const briefing = session.compact();
  expect(briefing).toContain('From turn 1, whose prompt is not recorded\n| the user refused this call');
  expect(briefing).not.toContain('Latest request');
});

test('an excluded file is not named by a refusal, a plan or an MCP call', () => {
  const box = scratch();
  box.write('.harnery.yaml', 'privacy: { exclude_paths: [data/clients/] }');
  const session = agent(box);
  const file = box.path('data/clients/acme corp.md');
  session.begin('Clean up');
  const tool_calls = ['Edit', 'edit'].map((tool_name) => ({
    tool_name,
    tool_input: { file_path: file },
    tool_response: `${REFUSED}no`,
  }));
  session.send('PostToolBatch', { tool_calls });
  session.tool('ExitPlanMode', { plan: '1. Tidy' }, { filePath: file });
  session.tool('mcp__files__write_file', { path: file }, 'Written');
  expect(session.compact()).toMatch(/agent tried: `Edit`.*1\. Tidy.*files write_file/s);
  expect(box.storedText()).not.toContain('acme');
});

test('an export gives short words what they refer to, and says which work it chose', () => {
  const box = scratch();
  const session = agent(box);
  session.begin('Export the rows');
  session.reply('There are two ways.\n\n1. Stream them.\n2. Build a Blob.\n\nWhich do you want?');
  session.begin('the second one');
  refuse(session, 'rm notes.txt', 'not that');
  expect(box.tryHarn(['export', '--include-prompts']).stderr).toContain('Work: "Export the rows');
  expect(box.read('AGENTS.md')).toMatch(
    /not that \(refusing a tool call\)\n.*the second one \(the agent had said:.*Blob/s,
  );
});
