import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { agent, CLI, scratch } from '../support/index.ts';

/** Gives a function that calls a tool and returns its text, after `error: ` if it failed. */
async function connect(box, flags, { env = {}, cwd = '.', entry } = {}) {
  const client = new Client({ name: 'test', version: '0' });
  const server = entry ?? { command: process.execPath, args: [CLI, 'mcp', ...flags] };
  await client.connect(
    new StdioClientTransport({ ...server, cwd: box.path(cwd), env: { ...box.env, ...env } }),
  );
  onTestFinished(() => client.close());
  const call = async (name, input = {}, _meta = undefined) => {
    const { content, isError } = await client.callTool({ name, arguments: input, _meta });
    return `${isError ? 'error: ' : ''}${content[0].text}`;
  };
  return Object.assign(call, { client });
}

const lastSession = (box) => box.capsules().at(-1).session;

test('the tools create, list, load, pin and recall', async () => {
  const box = scratch();
  const first = agent(box);
  first.prompt('Add retries with full jitter');
  first.edit('src/backoff.ts');
  const call = await connect(box, ['--include-private']);
  const { tools } = await call.client.listTools();
  expect(tools.map(({ name }) => name)).toEqual([
    'create_checkpoint',
    'list_checkpoints',
    'load_checkpoint',
    'pin',
    'recall',
    'correct_checkpoint',
    'task',
  ]);
  expect(await call('list_checkpoints')).toContain('No checkpoints.');
  expect(await call('pin', { text: 'Never edit vendor/' })).toBe('Pinned for this session.');
  await call('pin', { text: 'Use pnpm', project: true });
  expect(await call('pin')).toMatch(/Use pnpm\n.*Never edit vendor/);
  expect(await call('recall', { query: 'JITTER' })).toContain('> Add retries with full jitter');

  await call('create_checkpoint', { message: 'Elsewhere', stream: 'other' });
  const saved = await call('create_checkpoint', { message: 'Backoff is in', next: ['Wire the flags'] });
  const capsule = box.capsules().at(-1);
  expect(saved).toBe(`Saved checkpoint 2: ${capsule.capsule_id}`);
  expect(capsule).toMatchObject({
    author: 'agent',
    review_status: 'unreviewed',
    report: { next: ['Wire the flags'] },
  });
  expect(await call('list_checkpoints', { limit: 1 })).toMatch(
    /^- \w{26} "Backoff is in".* on main\nThere are older/,
  );
  expect(await call('list_checkpoints', { stream: 'other' })).toMatch(/^- \w{26} "Elsewhere".* on other$/);

  first.end();
  const next = agent(box, 'codex', 'session-b');
  next.start();
  box.write('src/backoff.ts', 'changed');
  expect(await call('load_checkpoint')).toMatch(/full jitter.*Wire the flags.*Changed since the checkpoint/s);
  expect(next.compact()).toContain('Add retries with full jitter');
});

test('without --include-private no tool gives anything private', async () => {
  const box = scratch();
  const session = agent(box);
  session.prompt('PRIVATE prompt');
  session.harn(['pin', 'PRIVATE session pin']);
  session.harn(['pin', '--project', 'PRIVATE project pin']);
  session.harn(['checkpoint', 'create', 'For the team', '--sensitivity', 'project']);
  session.harn(['checkpoint', 'create', 'PRIVATE checkpoint']);
  const [shared, secret] = box.capsules().map(({ capsule_id }) => capsule_id);
  const call = await connect(box, []);
  const answers = {
    list: await call('list_checkpoints'),
    latest: await call('load_checkpoint'),
    shared: await call('load_checkpoint', { id: shared.toLowerCase() }),
    secret: await call('load_checkpoint', { id: secret }),
    task: await call('load_checkpoint', { task: '1' }),
    pins: await call('pin'),
    recall: await call('recall', { query: 'prompt', all_sessions: true }),
    pinned: await call('pin', { text: 'Use pnpm' }),
    created: await call('create_checkpoint'),
    forced: await call('create_checkpoint', { sensitivity: 'project' }),
  };
  expect(JSON.stringify(answers)).not.toContain('PRIVATE');
  expect(answers.list).not.toContain(secret);
  for (const name of ['list', 'latest', 'shared']) expect(answers[name]).toContain('For the team');
  for (const name of ['secret', 'task', 'pins', 'recall'])
    expect(answers[name]).toMatch(/^error: .*--include-private/);
  expect(answers.created).toContain('Saved checkpoint 3');
  expect(answers.forced).toMatch(/^error: .*sensitivity/s);
});

test('after /clear the installed server finds the new session by its host process', async () => {
  const box = scratch();
  box.harn(['init', '--adapter', 'claude-code', '--mcp', '--yes']);
  const env = { CLAUDE_PID: String(process.pid) };
  const cleared = agent(box, 'claude-code', 'cleared', { env });
  cleared.prompt('Old work');
  const entry = JSON.parse(box.read('.mcp.json')).mcpServers.harn;
  const call = await connect(box, [], { entry, env: { CLAUDE_CODE_SESSION_ID: 'cleared' } });
  cleared.end();
  agent(box, 'claude-code', 'fresh', { env }).start('clear');
  agent(box, 'claude-code', 'sibling', { env: { CLAUDE_PID: String(process.ppid) } }).prompt('Other work');
  await call('create_checkpoint');
  expect(lastSession(box).session_id).toBe('fresh');
});

test('with no process to go by, it takes the only live session of its host, and asks among several', async () => {
  const box = scratch();
  const cleared = agent(box, 'claude-code', 'cleared');
  cleared.prompt('Old work');
  cleared.end();
  agent(box, 'claude-code', 'fresh').start('clear');
  agent(box, 'codex', 'other-host').start();
  const flags = ['--include-private', '--adapter', 'claude-code'];
  const call = await connect(box, flags, { env: { CLAUDE_CODE_SESSION_ID: 'cleared' } });
  await call('create_checkpoint');
  expect(lastSession(box).session_id).toBe('fresh');
  agent(box, 'claude-code', 'sibling').start();
  expect(await call('create_checkpoint')).toMatch(/^error: 2 sessions are live.*`session`/);
  expect(await call('load_checkpoint')).toMatch(/^harn: checkpoint.*warning: no session inherited/s);
  await call('create_checkpoint', { session: 'sibling' });
  expect(lastSession(box).session_id).toBe('sibling');
});

test('a call that names its session and thread is saved for them, in their worktree', async () => {
  const box = scratch();
  box.git('worktree', 'add', '--quiet', '../linked');
  agent(box, 'codex', 'moved', { cwd: '../linked' }).prompt('Work');
  agent(box, 'codex', 'sibling').prompt('Other work');
  const call = await connect(box, ['--include-private']);
  await call('create_checkpoint', {}, { sessionId: 'moved', threadId: 'moved' });
  expect(box.capsules().at(-1)).toMatchObject({ stream: 'linked', session: { instance_id: 'moved' } });
  await call('create_checkpoint', {}, { sessionId: 'moved', threadId: 'helper' });
  expect(lastSession(box)).toMatchObject({ session_id: 'moved', instance_id: 'helper', adapter: 'codex' });
  expect(await call('recall', { query: 'work' }, { sessionId: 'never-hooked' })).toContain('No match');
});

test('each call sees the settings as they are now, and a failed call does not end the server', async () => {
  const box = scratch();
  const call = await connect(box, ['--directory', box.repo], { cwd: box.home });
  box.write('.harnery.yaml', 'briefing: [\n');
  expect(await call('create_checkpoint')).toMatch(/^error: .*\.harnery\.yaml/);
  box.write('.harnery.yaml', 'checkpoints:\n  sensitivity: project\n');
  expect(await call('create_checkpoint', { done: 'not a list' })).toMatch(/^error: /);
  expect(await call('create_checkpoint', { notes: ['DB_PASSWORD=hunter2hunter2'] })).toContain(
    '.harnery/shared/',
  );
  expect(box.storedText()).not.toContain('hunter2');
});

test('with --global it writes nothing outside Git', async () => {
  const box = scratch({ git: false });
  const call = await connect(box, ['--global']);
  expect(await call('create_checkpoint')).toMatch(/^error: .*only inside Git/);
  expect(box.exists('.harnery')).toBe(false);
});

test("the `session` input also chooses that session's worktree", async () => {
  const box = scratch();
  box.git('worktree', 'add', '--quiet', '../linked');
  agent(box, 'codex', 'moved', { cwd: '../linked' }).prompt('Work');
  const call = await connect(box, []);
  await call('create_checkpoint', { session: 'moved' });
  expect(box.capsules().at(-1).stream).toBe('linked');
});

test('recall searches for the caller that the server found, not for the environment', async () => {
  const box = scratch();
  for (const id of ['cleared', 'fresh']) {
    const session = agent(box, 'claude-code', id);
    session.prompt(`Work of ${id}`);
    session.end();
  }
  const call = await connect(box, ['--include-private'], { env: { CLAUDE_CODE_SESSION_ID: 'cleared' } });
  expect(await call('recall', { query: 'work' })).toContain('> Work of fresh');
  expect(await call('recall', { query: 'work', session: 'operator' })).toMatch(/^No match.*`all_sessions`/);
});

test('the task tool does what the commands do, and refuses an input that it would drop', async () => {
  const box = scratch();
  const call = await connect(box, ['--include-private']);
  for (const [action, input, answer] of [
    ['add_item', { text: 'x' }, /^error: No task is started/],
    ['create', { text: 'Retries' }, /Created CTX-0001/],
    ['create', { text: 'Timeouts' }, /Created CTX-0002/],
    ['link', { task: 2, other: 'ctx-1' }, /CTX-0002 blocks CTX-0001/],
    ['start', { task: 1 }, /blocked by CTX-0002/],
    ['drop', { task: 2 }, /Dropped CTX-0002/],
    ['rename', { text: 'Backoff' }, /Renamed/],
    ['add_item', { text: 'Helper' }, /todo PX-0001/],
    ['add_item', { text: 'No key', type: 'blocker' }, /blocker PX-0002/],
    ['finish_items', { ids: [1, 'PX-0002'] }, /Finished PX-0001, PX-0002/],
    ['reopen_items', { ids: [2] }, /Reopened/],
    ['add_decision', { text: 'Jitter', why: 'Bunching' }, /DX-0001 for CTX-0001/],
    ['add_decision', { text: 'Polling', project: true }, /whole project/],
    ['withdraw_decisions', { ids: [2] }, /Withdrew DX-0002/],
    ['done', { text: 'lost' }, /^error: done does not take `text`/],
    ['list', {}, /"Backoff", 1 open, started here\n.*\(dropped\)/],
    ['show', {}, /todo \(done\): Helper\n.*blocker \(open\): No key\n.*Jitter \(why: Bunching\)$/],
  ])
    expect(await call('task', { action, ...input }), action).toMatch(answer);
  const { capsule_id } = box.json(['checkpoint', '--blocker', 'Old', '--next', 'Stays']);
  expect(await call('correct_checkpoint', { id: capsule_id, blockers: [] })).toContain('blockers');
  expect(box.json(['resume']).latestCheckpoint).toMatchObject({ blockers: [], next: ['Stays'] });
});

test('without --include-private the agent gets back what it wrote, and its own shared work as it stands', async () => {
  const box = scratch();
  const session = agent(box);
  session.prompt('PRIVATE prompt');
  for (const line of [
    'task create Retries',
    'task start 1',
    'progress add todo Helper',
    'progress add todo Flags',
  ])
    session.harn(line.split(' '));
  const shared = box.json(['checkpoint', '--blocker', 'Stale', '--sensitivity', 'project']).capsule_id;
  session.harn(['progress', 'add', 'note', 'PRIVATE item']);
  const call = await connect(box, []);
  await call('task', { action: 'finish_items', ids: [1] });
  await call('correct_checkpoint', { id: shared, blockers: [], next: ['Ship'] });
  const loaded = await call('load_checkpoint');
  expect(loaded).toMatch(/Task CTX-0001: "Retries"\n.*Flags.*next: Ship/s);
  expect(loaded).not.toMatch(/Stale|Helper|PRIVATE/);

  await call('create_checkpoint', { message: 'Mine', next: ['Wire it'] });
  await call('create_checkpoint', { next: ['Test it'] });
  const answers = [
    await call('list_checkpoints'),
    await call('load_checkpoint'),
    await call('task', { action: 'show' }),
  ];
  expect(answers).toEqual([
    expect.stringContaining('"Mine"'),
    expect.stringContaining('next: Test it'),
    expect.stringMatching(/^error: .*--include-private/),
  ]);
  expect(answers.join()).not.toContain('PRIVATE');
});
