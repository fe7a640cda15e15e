import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { todoChanges } from '../../adapters/copilot/todo-sql.ts';
import { toolAction as geminiAction } from '../../adapters/gemini/tools.ts';
import { HOOK_FILES, installedCommands, PACKAGE_ROOT, scratch } from '../support/index.ts';

const GOAL = 'Add retry with backoff';

/** Plays a host's recorded payloads, named EVENT.CASE, as one session through the installed hooks. */
function session(host, id = 'one', box = scratch()) {
  if (!box.exists(HOOK_FILES[host])) box.harn(['init', '--adapter', host, '--yes']);
  const play = (name, changes = {}, shell = (command) => command) => {
    const recorded = fs.readFileSync(
      path.join(PACKAGE_ROOT, 'test/fixtures/payloads', host, `${name}.json`),
      'utf8',
    );
    const ids = { session_id: id, sessionId: id, sessionID: id, turnID: 'first', pid: process.pid };
    const input = JSON.stringify({
      ...JSON.parse(recorded.replaceAll('/home/dev/project', box.repo)),
      ...ids,
      ...changes,
    });
    const [command] = installedCommands(box, HOOK_FILES[host], name.slice(0, name.lastIndexOf('.')));
    const { status, stdout, stderr } = box.run('/bin/sh', ['-c', shell(command)], { input });
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
    return stdout;
  };
  const work = () => {
    box.harn(['checkpoint', 'create', '--session', id]);
    return box.capsules().at(-1).work;
  };
  return { box, play, work };
}

describe('Gemini CLI', () => {
  const request = (...texts) => ({
    llm_request: {
      messages: texts.map((content, index) => ({
        role: index === 0 || content.startsWith('Now') ? 'user' : 'model',
        content: index === 0 ? `<session_context>\n</session_context>${content}` : content,
      })),
    },
  });

  test('is briefed in each request after a compression until a briefing is stored, with one checkpoint', () => {
    const { box, play } = session('gemini');
    play('BeforeAgent.basic', { prompt: GOAL });
    for (const name of ['PreCompress.auto', 'BeforeModel.first', 'BeforeModel.remark'])
      expect(play(name)).toBe('');
    expect(box.capsules()).toEqual([]);

    const { messages } = JSON.parse(play('BeforeModel.compressed')).hookSpecificOutput.llm_request;
    expect(messages).toHaveLength(5);
    expect(messages.at(-1)).toEqual({ role: 'user', content: expect.stringContaining(`> ${GOAL}`) });
    // The host would drop the first, and give the others to a subagent.
    for (const name of ['AfterTool.read_file-error', 'BeforeModel.subagent', 'AfterTool.read_file'])
      expect(play(name)).toBe('');
    expect(play('BeforeModel.compressed')).toContain('harn: work state');
    expect(play('AfterTool.replace')).toContain('harn: work state');
    expect(play('BeforeModel.compressed') + play('AfterTool.read_file')).toBe('');
    expect(box.capsules().map(({ reason }) => reason)).toEqual(['pre_compact']);

    play('PreCompress.manual');
    const again = request('A second summary', 'Got it. Thanks for the additional context!', 'Now go on');
    expect(play('BeforeModel.compressed', again)).toContain('harn: work state');
    expect(box.capsules()).toHaveLength(2);
  });

  test('is offered earlier work with its first prompt, and told nothing at its start', () => {
    const { box, play } = session('gemini');
    box.harn(['checkpoint', 'create', '--note', 'something to offer']);
    expect(play('SessionStart.startup')).toBe('');
    expect(play('BeforeAgent.basic')).toContain('earlier work here has a checkpoint');
    expect(play('BeforeAgent.basic')).toBe('');
  });

  test('has its last words told from its remarks, and a turn without any saved for the next agent', () => {
    const { box, play, work } = session('gemini');
    const turn = (prompt_response) => {
      play('BeforeAgent.basic', { prompt: GOAL });
      for (const _ of ['a request', 'its retry']) play('BeforeModel.remark', request(GOAL, 'Looking first.'));
      play('AfterAgent.basic', { prompt_response });
    };
    turn('Look ing first.\nIt is in.');
    expect(work().turn_summary).toBe('It is in.');
    turn('Looking first.');
    expect(box.capsules().at(-1)).toMatchObject({ reason: 'stop_failure', work: { failure: 'no_reply' } });
    expect(session('gemini', 'two', box).play('BeforeAgent.basic')).toContain('earlier work here');
  });

  test('has its answers and refusals briefed, and no attached file recorded', () => {
    const { box, play } = session('gemini');
    play('BeforeAgent.basic', { prompt: `${GOAL}\n--- Content from referenced files ---\nFILE-CONTENT` });
    for (const name of ['AfterTool.ask_user', 'Notification.shell', 'BeforeAgent.basic']) play(name);
    const briefing = play('BeforeModel.compressed');
    for (const fact of ['answered: Redis', 'refused this call: `rm -r build`'])
      expect(briefing).toContain(fact);
    expect(box.storedText()).not.toContain('FILE-CONTENT');
  });

  test('has the session of its shell found by the process that the shell descends from', () => {
    const { box, play } = session('gemini');
    play('SessionStart.startup');
    // This one is heard from later, in a process that is running but is no ancestor.
    const other = box.start('cat', []);
    const asOther = (command) => command.replace('"$PPID ', `"${other.child.pid} `);
    session('gemini', 'two', box).play('SessionStart.startup', {}, asOther);
    box.harn(['checkpoint', 'create', 'Mine'], { env: { GEMINI_CLI: '1' } });
    other.child.stdin.end();
    expect(box.capsules()).toMatchObject([{ author: 'agent', session: { session_id: 'one' } }]);
  });

  test.each([
    ['Output: ok\nProcess Group PGID: 7', { output: 'ok', exitCode: 0 }],
    ['Output: (empty)\nExit Code: 3\nProcess Group PGID: 7', { output: '', exitCode: 3 }],
    ['Output: Exit Code: 3\nfine\nProcess Group PGID: 7', { output: 'Exit Code: 3\nfine', exitCode: 0 }],
    ['Output: half\nSignal: 9\nProcess Group PGID: 7', { output: 'half', interrupted: true }],
    ['Command moved to background (PID: 7).', { output: '', background: true }],
    ['The tests ran.', { output: 'The tests ran.' }],
  ])('has the outcome read from %j', (output, outcome) => {
    const action = geminiAction({
      tool: 'run_shell_command',
      input: { command: 'x' },
      output,
      isError: false,
    });
    expect(action).toEqual({ type: 'command', command: 'x', ...outcome });
  });

  test('keeps the comments and hooks in its settings through init and uninstall', () => {
    const box = scratch();
    const theirs = '{ "hooks": [{ "type": "command", "command": "./theirs.sh" }] }';
    for (const before of [
      `{\n  // Ours\n  "hooks": {\n    "AfterTool": [\n      ${theirs} // lint, always\n    ]\n  } /* end */\n}\n`,
      '{\n  // Nothing yet\n}\n',
    ]) {
      box.write(HOOK_FILES.gemini, before);
      box.harn(['init', '--adapter', 'gemini', '--mcp', '--yes']);
      expect(box.read(HOOK_FILES.gemini)).toContain('mcpServers');
      box.harn(['uninstall', '--yes']);
      expect(box.read(HOOK_FILES.gemini).replace(/\s+/g, ' ')).toBe(before.replace(/\s+/g, ' '));
    }
  });
});

describe('Copilot CLI', () => {
  test("is briefed once after each compaction, and a subagent's prompt is not the user's", () => {
    const { play, work } = session('copilot');
    play('userPromptSubmitted.basic', { prompt: GOAL });
    play('userPromptSubmitted.notification');
    for (const next of ['postToolUseFailure.view', 'postToolUse.bash']) {
      play('preCompact.auto');
      expect(play('userPromptSubmitted.subagent', { parentAgentId: 'one' })).toBe('');
      expect(JSON.parse(play(next)).additionalContext).toContain(`> ${GOAL}`);
      expect(play(next)).toBe('');
    }
    expect(work().requests).toMatchObject([{ text: GOAL }]);
  });

  test('has its checklist followed through SQL', () => {
    const { play, work } = session('copilot');
    const sql = (query) => play('postToolUse.sql', { toolArgs: JSON.stringify({ query }) });
    play('postToolUse.sql');
    sql("DELETE FROM todos WHERE status = 'done'; INSERT INTO todos (id, title) VALUES ('c', 'Test it')");
    sql("UPDATE todos SET status = 'done' WHERE status = 'in_progress'");
    expect(work().checklist).toMatchObject([
      { text: 'Wire flags', status: 'completed' },
      { text: 'Test it', status: 'pending' },
    ]);
  });

  test.each([
    [
      "-- it's a plan\ninsert or replace into todos(title,id,created_at) values ('It''s (a; b)', 'A', datetime('now')),\n('Two', 2, NULL);",
      [
        { id: 'A', text: "It's (a; b)", status: 'pending' },
        { id: '2', text: 'Two', status: 'pending' },
      ],
    ],
    [
      `UPDATE todos SET updated_at = datetime('now'), status="done" WHERE id IN ('a','b')`,
      [
        { id: 'a', status: 'completed' },
        { id: 'b', status: 'completed' },
      ],
    ],
    ['DELETE FROM todos', [{ status: 'deleted' }]],
    ["UPDATE todos SET status = 'done' WHERE id LIKE 'a%'", []],
    ["UPDATE todos SET status = 'done' WHERE id = 'a' AND title = 'b'", []],
    ["INSERT INTO todo_deps VALUES ('a', 'b'); SELECT * FROM todos", []],
  ])('reads %j', (query, changes) => {
    expect(todoChanges(query)).toEqual(changes);
  });
});

describe('OpenCode', () => {
  test('has its answers, refusals and remarks briefed', () => {
    const { play } = session('opencode');
    play('chat.message.basic');
    for (const name of ['question', 'refused']) play(`tool.execute.after.${name}`);
    for (const name of ['experimental.session.compacting', 'session.compacted']) play(`${name}.basic`);
    const { context } = JSON.parse(play('experimental.chat.messages.transform.basic'));
    for (const fact of [
      '> Fix the greeting',
      'answered: Redis',
      '`rm -r build`',
      'I need to know one thing.',
    ])
      expect(context).toContain(fact);
  });

  test('is not thrown into whatever it passes, and goes on while the hooks hang', () => {
    const { box } = session('opencode');
    // The hooks end only when this test's folder is removed.
    const hang = JSON.stringify(`while [ -d ${box.root} ]; do sleep 1; done; exit; unset`).slice(0, -1);
    box.write('plugin.mjs', box.read(HOOK_FILES.opencode).replaceAll('"unset', hang));
    const script = `const hooks = await (await import('${pathToFileURL(box.path('plugin.mjs'))}')).harn();
      const circular = { sessionID: 'one', tool: 'bash' };
      circular.args = circular;
      for (const odd of [undefined, 7, [], { sessionID: 'one', event: { type: 'session.idle' }, parts: 1 }, circular])
        for (const hook of Object.values(hooks)) await hook(odd, odd);
      console.log('went on');
      process.exit(0);`;
    const result = box.run(process.execPath, ['--input-type=module', '-e', script]);
    expect(result).toEqual({ status: 0, stdout: 'went on\n', stderr: '' });
  });

  test("keeps a plugin of the user's own that has the same name", () => {
    const box = scratch();
    box.write(HOOK_FILES.opencode, 'export const mine = () => ({});');
    expect(box.tryHarn(['init', '--adapter', 'opencode', '--yes']).stderr).toMatch(
      /plugin\s+of\s+your\s+own/,
    );
    box.harn(['uninstall', '--yes']);
    expect(box.read(HOOK_FILES.opencode)).toBe('export const mine = () => ({});');
  });
});

test.each([
  [
    'gemini',
    'AfterTool.run_shell_command',
    { tool_input: { cmd: 'SECRET' } },
    'tool_input.command',
    'AfterTool.replace',
  ],
  ['copilot', 'userPromptSubmitted.basic', { prompt: ['SECRET'] }, 'prompt', 'postToolUse.edit'],
  ['opencode', 'chat.message.basic', { sessionID: null }, 'sessionID', 'tool.execute.after.edit'],
])(
  'a payload of %s that has changed costs that event only, and is logged',
  (host, name, changes, field, edit) => {
    const { box, play, work } = session(host);
    expect(play(name, changes)).toBe('');
    play(edit);
    expect(box.read('.harnery/logs/harn.log')).toContain(`the payload lacks ${field}`);
    expect(box.storedText()).not.toContain('SECRET');
    expect(work().touched_files).toEqual(['rig-note.txt']);
  },
);

test.each([[[]], [['--team']], [['--global']]])(
  'init %j leaves Git no path of this machine, passes doctor, and is undone by uninstall',
  (flags) => {
    const box = scratch();
    const hosts = ['gemini', 'copilot', 'opencode'];
    const scope = flags.filter((flag) => flag === '--global');
    const init = ['init', ...hosts.flatMap((id) => ['--adapter', id]), '--mcp', '--yes', ...flags];
    box.write(path.join(box.home, '.config/git/ignore'), '');
    const written = () =>
      [...box.files('.'), ...box.files(box.home)].filter((file) => !/^\.(git|harnery)\//.test(file));
    const before = written();
    box.harn(init);
    expect(box.harn(init)).not.toMatch(/^(create|update) /m);
    box.git('add', '-A');
    const staged = box.git('diff', '--cached');
    for (const local of [PACKAGE_ROOT, box.root, process.execPath]) expect(staged).not.toContain(local);
    expect(staged.includes(HOOK_FILES.opencode)).toBe(flags.includes('--team'));
    const report = JSON.parse(box.tryHarn(['doctor', '--json']).stdout);
    expect(report.hosts.map(({ id }) => id)).toEqual(hosts);
    for (const { checks } of report.hosts)
      expect(checks.filter(({ status }) => status !== 'ok')).toMatchObject([{ id: 'firing' }]);

    box.harn(['uninstall', '--adapter', 'gemini', '--yes', ...scope]);
    expect(written().filter((file) => file.endsWith('SKILL.md'))).toHaveLength(2);
    box.harn(['uninstall', '--yes', ...scope]);
    expect(written()).toEqual(before);
  },
);
