import { describe, expect, test } from 'vitest';
import { Agent } from '../support/agent.ts';
import { scratch } from '../support/index.ts';
import { briefingsIn, REAL_HOSTS, realClaudeCode, realCodex } from './support/index.ts';

const QUESTION = 'Which store for the totals?';
const OPTIONS = [
  { label: 'Postgres', description: 'A server' },
  { label: 'SQLite', description: 'One file' },
];
const FEEDBACK = 'Leave build alone, it is checked in';
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

function wire(box, ...hosts) {
  box.harn(['init', '--yes', ...hosts.flatMap(({ id }) => ['--adapter', id])]);
}

/** A dialog ignores keys that come as it opens. */
async function choose(terminal, shown, ...keys) {
  await terminal.waitFor(shown);
  await pause(1500);
  for (const key of keys) {
    terminal.press(key);
    await pause(400);
  }
}

async function exit(terminal) {
  await terminal.submit('/exit');
  await terminal.waitForExit();
}

/** Compacts, and gives the briefing in the request that follows. Then it ends the session. */
async function compacted(host, terminal) {
  await terminal.submit('/compact');
  await terminal.waitFor(/Compacted|Context compacted/);
  host.model.script(host.say('Still here.'));
  await terminal.submit('Where were we');
  await terminal.waitFor('Still here.');
  await exit(terminal);
  return briefingsIn(host.model.firstAfterCompaction())[0];
}

/** What a new session of this host is sent once it has run `harn resume`. */
async function resumedIn(host) {
  host.model.queues.turn = [host.shell('harn resume')];
  await host.startOneShot('Pick up the work').done;
  // Codex gives a command's output as JSON.
  return host.model.turns().at(-1).replaceAll('\\n', '\n');
}

/** A step that the model gives only once it is released. */
function heldBack(step) {
  const held = {};
  const released = new Promise((resolve) => Object.assign(held, { release: () => resolve(step) }));
  held.from = () => {
    held.isAsked = true;
    return released;
  };
  held.asked = () => expect.poll(() => held.isAsked, { timeout: 120_000 }).toBe(true);
  return held;
}

const planSteps = (host, ...plans) =>
  plans.flatMap((content) => [
    {
      from: (request) =>
        host.tool('Write', { file_path: /\/[^\s"`]*plans\/[\w-]+\.md/.exec(request)[0], content }),
    },
    host.tool('ExitPlanMode', {}),
  ]);

test("Claude Code's answer, refusal and plans reach the request after compaction, and Codex", async () => {
  const box = scratch();
  const [host, next] = [await realClaudeCode(box), await realCodex(box)];
  wire(box, host, next);
  const settings = JSON.parse(box.read('.claude/settings.local.json'));
  box.write(
    '.claude/settings.local.json',
    JSON.stringify({ ...settings, permissions: { ask: ['Bash(rm:*)'] } }),
  );
  host.model.script(
    host.tool('AskUserQuestion', {
      questions: [{ question: QUESTION, header: 'Store', options: OPTIONS, multiSelect: false }],
    }),
    ...planSteps(host, '# Plan\n\n1. Drop the cache\n', '# Plan\n\n1. Batch the query\n2. Add an index\n'),
    host.shell('rm -rf build'),
    // The refusal's hook is not waited for, and the compaction follows at once.
    host.say('The index is in.'),
  );
  host.model.queues.turn[5] = host.fillingContext(host.model.queues.turn[5]);
  const terminal = await host.openTerminal({ args: ['--permission-mode', 'plan'] });
  await terminal.submit('Speed up the export');
  await choose(terminal, QUESTION, 'Down', 'Enter');
  await choose(terminal, /Drop the cache[\s\S]*proceed/, 'Down', 'Down');
  await terminal.submit('Keep the cache, billing reads it');
  await choose(terminal, /Batch the query[\s\S]*proceed/, 'Enter');
  await choose(terminal, /rm -rf build[\s\S]*proceed/, 'Up', 'Tab');
  await terminal.submit(FEEDBACK);
  await terminal.waitFor('The index is in.');
  const [briefing] = briefingsIn(host.model.firstAfterCompaction());
  await exit(terminal);
  for (const text of [briefing, await resumedIn(next)]) {
    expect(text).toContain(`| agent asked: ${QUESTION}\n> answered: SQLite`);
    expect(text).toMatch(
      /rejected the agent's plan[\s\S]*Drop the cache\n> said of the plan: Keep the cache/,
    );
    expect(text).toMatch(/approved the agent's plan \(\S+\.md\)[\s\S]*Batch the query\n\| 2\. Add an index/);
    expect(text).toContain(`| agent tried: \`rm -rf build\`\n> refused: ${FEEDBACK}`);
  }
});

test('a plan whose approval clears the context goes with the new session', async () => {
  const box = scratch();
  const host = await realClaudeCode(box);
  wire(box, host);
  const settings = JSON.parse(box.read('.claude/settings.local.json'));
  box.write(
    '.claude/settings.local.json',
    JSON.stringify({ ...settings, showClearContextOnPlanAccept: true }),
  );
  host.model.script(...planSteps(host, '# Plan\n\n1. Batch the query\n'), host.say('The query is batched.'));
  const terminal = await host.openTerminal({ args: ['--permission-mode', 'plan'] });
  await terminal.submit('Speed up the export. No new dependencies.');
  await choose(terminal, /Batch the query[\s\S]*clear context/, 'Enter');
  await terminal.waitFor('The query is batched.');
  const briefing = await compacted(host, terminal);
  expect(briefing).toMatch(
    /No new dependencies\.\n\| the user approved the agent's plan[\s\S]*Batch the query/,
  );
  expect(briefing).toContain('| agent: The query is batched.');
});

test("Codex's answer, refusal and plan approval reach the request after compaction, and Claude Code", async () => {
  const box = scratch();
  const [host, next] = [await realCodex(box), await realClaudeCode(box)];
  wire(box, host, next);
  const questions = [{ id: 'store', header: 'Store', question: QUESTION, options: OPTIONS }];
  host.model.script(
    { item: { type: 'function_call', name: 'request_user_input', arguments: JSON.stringify({ questions }) } },
    host.say('Here is the plan.\n<proposed_plan>\n1. Batch the query\n</proposed_plan>'),
    host.tool('exec_command', {
      cmd: 'touch build',
      sandbox_permissions: 'require_escalated',
      justification: 'Clean up',
    }),
    host.say('I left it alone.'),
  );
  const approvals = ['-c', 'approval_policy="on-request"', '-c', 'approvals_reviewer="user"'];
  const terminal = await host.openTerminal({ args: approvals });
  await terminal.waitFor(/default · /);
  await terminal.submit('/plan');
  await terminal.waitFor(/Plan mode/i);
  await terminal.submit('Speed up the export');
  await choose(terminal, QUESTION, 'Down', 'Enter');
  await choose(terminal, 'Implement this plan', 'Enter');
  await choose(terminal, 'Clean up', 'Escape');
  await terminal.submit(FEEDBACK);
  await terminal.waitFor('I left it alone.');
  const briefing = await compacted(host, terminal);
  const handoff = await resumedIn(next);
  for (const text of [briefing, handoff]) {
    expect(text).toContain(`| agent asked: ${QUESTION}\n> answered: SQLite`);
    expect(text).toContain("the user approved the agent's plan");
    expect(text).toContain('the user stopped the turn once asked to allow: `touch build`');
    expect(text).toContain(FEEDBACK);
  }
});

describe.each(REAL_HOSTS)('%s', (_, realHost) => {
  test('an aside stays under its request, an interrupt says so, and a blocked prompt is never shown', async () => {
    const box = scratch();
    const host = await realHost(box);
    wire(box, host);
    const file = host.id === 'codex' ? '.codex/hooks.json' : '.claude/settings.local.json';
    const settings = JSON.parse(box.read(file));
    const command = 'grep -q FORBIDDEN && { echo "not allowed" >&2; exit 2; } || true';
    settings.hooks.UserPromptSubmit.push({ hooks: [{ type: 'command', command }] });
    box.write(file, JSON.stringify(settings));
    const [working, stopped] = [
      heldBack(host.shell('echo working')),
      heldBack(host.say('Nobody hears this.')),
    ];
    host.model.script(working, host.say('The backfill ran.'), stopped);
    const terminal = await host.openTerminal();
    await terminal.submit('Backfill last month');
    await working.asked();
    await terminal.submit('skip the test tenants');
    await pause(2000);
    working.release();
    await terminal.waitFor('The backfill ran.');
    await pause(1500);
    await terminal.submit('Now rewrite the scheduler');
    await stopped.asked();
    terminal.press('Escape');
    await pause(2500);
    stopped.release();
    terminal.press('C-u');
    await terminal.submit('FORBIDDEN: drop the table');
    await terminal.waitFor('not allowed');
    await pause(1500);
    terminal.press('C-u');
    const briefing = await compacted(host, terminal);
    expect(briefing).toMatch(
      /Backfill last month\n> added mid-turn: skip the test tenants\n\| agent: The backfill ran/,
    );
    expect(briefing).toMatch(/the user interrupted it.*\n> Now rewrite the scheduler/);
    expect(host.model.turns().join()).not.toContain('FORBIDDEN');
  });

  test('shows its model the whole of a 16,000-byte resume', async () => {
    const box = scratch();
    const host = await realHost(box);
    wire(box, host);
    const earlier = new Agent(box, host.id, 'earlier');
    for (let turn = 1; turn <= 8; turn++) {
      earlier.begin(`Why is report ${turn} slow?`);
      earlier.reply(
        Array.from(
          { length: 40 },
          (_, n) => `Query ${n} of report ${turn} scans the whole ledger table.`,
        ).join('\n'),
      );
    }
    earlier.edit('report.ts');
    earlier.end();
    const lines = box.harn(['handoff', '--to', host.id, '--print', '--session', 'earlier']).split('\n');
    expect(lines.join('\n').length).toBeGreaterThan(15_000);
    const request = await resumedIn(host);
    expect(request).not.toMatch(/\d \w+ truncated|persisted-output/);
    expect(request.match(/scans the whole ledger table/g).length).toBeGreaterThan(250);
  });
});
