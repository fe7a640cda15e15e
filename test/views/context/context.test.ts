import fs from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { agent, scratch } from '../../support/index.ts';
import { colocate, requireJujutsu } from '../../support/jujutsu.ts';
import { Scratch } from '../../support/scratch.ts';

const ALWAYS = ['projectId', 'projectName', 'branch', 'head', 'stream', 'currentTask', 'progress'];
const edgesOf = ({ graph }) => graph.edges.map(({ src, rel, dst }) => `${src} ${rel} ${dst}`);

/** One project for the tests that only read. */
let box: Scratch;
const context = (...flags) => JSON.parse(box.harn(['context', ...flags]));
afterAll(() => box.remove());
beforeAll(() => {
  box = new Scratch();
  box.commit('Sources', { 'src/client.ts': '', 'src/backoff.ts': '', 'src/clock.ts': '' });
  for (const command of [
    'task create Retries',
    'task create Release',
    'task link 1 blocks 2',
    'task start 1',
    'progress add todo Finished',
    'progress done 1',
    'progress add blocker Flaky',
    'decision add Jitter --why Herds',
  ])
    box.harn(command.split(' '));
  box.write('src/client.ts', "import './backoff.js';\n");
  box.harn(['checkpoint', 'create']);
  box.commit('Client');
  box.write('src/cli.ts', "import './client.js';\nimport './clock.js';\n");
  box.git('add', 'src/cli.ts');
  box.write('untracked.ts', '');
  box.harn(['checkpoint', 'create']);
  box.write('README.md', 'for the release\n');
  box.harn(['checkpoint', 'create', '--task', '2']);
}, 240_000);

test('always gives the project, the checkout, the task and its open items', () => {
  const plain = context();
  expect(Object.keys(plain)).toEqual(ALWAYS);
  expect(plain).toMatchObject({
    projectName: 'repo',
    branch: 'main',
    head: box.git('rev-parse', 'HEAD'),
    currentTask: { displayId: 'CTX-0001', title: 'Retries' },
    progress: [{ displayId: 'PX-0002', itemType: 'Blocker', status: 'Open' }],
  });
  expect(context('--json')).toEqual(plain);
  expect(context('--task', 'ctx-2').currentTask.title).toBe('Release');
});

test('each include flag adds its own part, and --full all of them', () => {
  const full = context('--full');
  const parts = {
    events: 'recentEvents',
    decisions: 'decisions',
    'related-tasks': 'relatedTasks',
    graph: 'graph',
  };
  for (const [flag, key] of Object.entries(parts)) {
    const result = context(`--include-${flag}`);
    expect(Object.keys(result)).toEqual([...ALWAYS, key, ...(flag === 'events' ? ['latestReport'] : [])]);
    expect(result[key]).toEqual(full[key]);
  }
  expect(full.decisions).toMatchObject([{ text: 'Jitter', why: 'Herds' }]);
  expect(full.relatedTasks).toMatchObject([{ relation: 'blocks', displayId: 'CTX-0002' }]);
  expect(edgesOf(full)).toEqual([
    'task:CTX-0001 changed file:src/cli.ts',
    'task:CTX-0001 changed file:untracked.ts',
    'task:CTX-0001 changed file:src/client.ts',
    'file:src/cli.ts imports file:src/client.ts',
    'file:src/cli.ts imports file:src/clock.ts',
    'file:src/client.ts imports file:src/backoff.ts',
  ]);
});

test('--max-events and --since narrow the events', () => {
  const all = context('--since', '1h30m').recentEvents;
  expect(all).toHaveLength(9);
  expect(context('--max-events', '2').recentEvents).toEqual(all.slice(0, 2));
  expect(context('--include-events', '--since', all[2].at).recentEvents).toEqual(all.slice(0, 3));
  expect(context('--since', '0S').recentEvents).toEqual([]);
  expect(context('--since', '2001-01-01').recentEvents).toEqual(all);
});

test('--file narrows the graph, from any folder', () => {
  const narrowed = JSON.parse(box.harn(['context', '--file', './client.ts'], { cwd: 'src' }));
  expect(edgesOf(narrowed)).toEqual([
    'task:CTX-0001 changed file:src/client.ts',
    'file:src/client.ts imports file:src/backoff.ts',
    'file:src/cli.ts imports file:src/client.ts',
  ]);
  const names = context('--file', box.path('src/clock.ts')).graph.nodes.map(({ name }) => name);
  expect(names).toEqual(['src/clock.ts', 'src/cli.ts']);
});

test('--compact shortens nodes and edges', () => {
  const text = box.harn(['context', '--include-graph', '--compact']);
  const { nodes, edges } = JSON.parse(text).graph;
  expect(new Set(nodes.map((node) => Object.keys(node).join('/')))).toEqual(new Set(['id/type/name']));
  expect(new Set(edges.map((edge) => Object.keys(edge).join('/')))).toEqual(new Set(['src/dst/rel']));
  expect(text.trim()).not.toContain('\n');
});

test('--format markdown has every part, and --output writes what is printed', () => {
  const text = box.harn(['context', '--full', '--format', 'Markdown', '--output', '../context.md']);
  expect(box.read('../context.md')).toBe(text);
  for (const line of [
    '- Branch: `main`',
    '- Task: CTX-0001 (Active): Retries',
    '- PX-0002 (Blocker): Flaky',
    '- Jitter (why: Herds)',
    '- blocks CTX-0002 (Open): Release',
    'task.started: CTX-0001',
    '- `src/client.ts` imports `src/backoff.ts` as `./backoff.js`',
  ])
    expect(text).toContain(line);
});

test.for([
  [['--task', '9'], 'no task 9'],
  [['--since', '2026-02-30'], 'a real date'],
  [['--since', '2'], 'a duration'],
  [['--file', 'nope.ts'], 'not a regular file'],
  [['--file', '../home/.gitconfig'], 'outside the worktree'],
  [['--output', 'missing/context.json'], 'folder does not exist'],
  [['--output', 'src'], 'not a regular file'],
  [['--output', 'README.md/context.json'], 'README.md, which is not a folder'],
  [['--format', 'mermaid', '--json'], 'only one'],
])('%j is an error that changes nothing', ([flags, cause]) => {
  const before = box.storedText();
  const { status, stdout, stderr } = box.tryHarn(['context', ...flags]);
  expect([status, stdout]).toEqual([1, '']);
  expect(stderr.replaceAll('\n', ' ')).toContain(cause);
  expect(box.storedText()).toBe(before);
});

test('titles and file names stay text in a diagram and in Markdown', () => {
  const own = scratch();
  own.harn(['task', 'create', 'x"]) --> <b>%% `y` #1; direction TB']);
  own.harn(['task', 'start', '1']);
  own.commit('Add', { 'a"]\n# end.py': '', '__init__.py': '' });
  own.write('a"]\n# end.py', 'from . import x\n');
  own.harn(['checkpoint', 'create']);
  expect(own.harn(['context', '--format', 'mermaid']).split('\n')).toEqual([
    'flowchart LR',
    '  n0(["CTX-0001 x#34;#93;#41; --#62; #60;b#62;#37;#37; #96;y#96; #35;1#59; direction#32;TB"])',
    '  n1["a#34;#93; #35; end.py"]',
    '  n2["#95;#95;init#95;#95;.py"]',
    '  n0 -->|changed| n1',
    '  n0 -->|changed| n2',
    '  n1 -->|imports| n2',
    '',
  ]);
  const markdown = own.harn(['context', '--include-graph', '--format', 'markdown']);
  expect(markdown.match(/^#.*/gm)).toEqual(['# Context: repo', '## Open items', '## Graph']);
  expect(markdown).not.toMatch(/[^\\]<b>/);
});

test('--output does not follow a link out of the project', () => {
  const own = scratch();
  own.write('../precious', 'keep');
  fs.symlinkSync('../precious', own.path('context.json'));
  expect(own.tryHarn(['context', '--output', 'context.json']).status).toBe(1);
  expect(own.read('../precious')).toBe('keep');
});

test("--session picks that session's task", () => {
  const own = scratch();
  for (const id of ['first', 'second']) {
    const session = agent(own, 'claude-code', id);
    session.start();
    session.harn(['task', 'create', `Of ${id}`]);
    session.harn(['task', 'start', id === 'first' ? '1' : '2']);
  }
  expect(own.json(['context', '--session', 'first']).currentTask.title).toBe('Of first');
  expect(own.tryHarn(['context'])).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('2 sessions'),
  });
});

test('outside Git and without a task it says so', () => {
  const { stdout, stderr } = scratch({ git: false }).tryHarn(['context', '--full']);
  expect(JSON.parse(stdout)).toMatchObject({
    checkoutUnknown: 'not a Git repository',
    currentTask: null,
    graph: { nodes: [], edges: [] },
  });
  expect(stderr).toContain('there is no task');
});

test('files that a capsule had no room for count, up to the limit of the graph', () => {
  const own = scratch();
  for (let index = 0; index < 520; index++) own.write(`${'long-'.repeat(20)}${index}.txt`, '');
  own.git('add', '.');
  own.harn(['task', 'create', 'Many']);
  own.harn(['checkpoint', 'create', '--task', '1']);
  expect(own.capsules()[0].repo.staged_files.length).toBeLessThan(500);
  const { graph } = own.json(['context', '--task', '1', '--include-graph']);
  expect([graph.edges.length, graph.omittedFiles]).toEqual([500, 20]);
});

test('a checkpoint counts though its line in the event log is damaged', () => {
  const own = scratch();
  own.write('README.md', 'changed\n');
  own.harn(['task', 'create', 'Work']);
  own.harn(['checkpoint', 'create', '--task', '1']);
  own.write(
    '.harnery/events.jsonl',
    own.read('.harnery/events.jsonl').replace(/"checkpoint\.created".*/, ''),
  );
  const result = own.json(['context', '--task', '1', '--include-graph']);
  expect(edgesOf(result)).toEqual(['task:CTX-0001 changed file:README.md']);
});

test('imports are remembered until the text changes, but not from a cache that Git tracks', () => {
  const own = scratch();
  own.commit('Add', { 'main.ts': "import './a';", 'a.ts': '', 'b.ts': '' });
  own.harn(['task', 'create', 'Work']);
  const imported = () => own.json(['context', '--file', 'main.ts']).graph.edges.map(({ dst }) => dst);
  const swapInCache = (from, to) =>
    own.write('.harnery/imports.json', own.read('.harnery/imports.json').replaceAll(from, to));
  expect(imported()).toEqual(['file:a.ts']);
  own.write('main.ts', "import './b';");
  expect(imported()).toEqual(['file:b.ts']);
  swapInCache('./b', './a');
  expect(imported()).toEqual(['file:a.ts']);
  own.git('add', '--force', '.harnery/imports.json');
  expect(imported()).toEqual(['file:b.ts']);
});

test('under jj every changed file counts', (testContext) => {
  requireJujutsu(testContext);
  const own = scratch();
  colocate(own)('bookmark', 'create', 'feat', '-r', '@');
  own.write('new.ts', '');
  own.harn(['task', 'create', 'Work']);
  own.harn(['checkpoint', 'create', '--task', '1']);
  const result = own.json(['context', '--task', '1', '--include-graph']);
  expect([result.stream, ...edgesOf(result)]).toEqual(['feat', 'task:CTX-0001 changed file:new.ts']);
});

test('a changed symlink or submodule is not said to be gone', () => {
  const own = scratch();
  own.git('clone', '--quiet', '.', 'module');
  fs.symlinkSync('README.md', own.path('link.md'));
  own.write('deleted.md', '');
  own.git('add', '.');
  own.harn(['task', 'create', 'Work']);
  own.harn(['checkpoint', 'create', '--task', '1']);
  fs.rmSync(own.path('deleted.md'));
  const { nodes } = own.json(['context', '--task', '1', '--include-graph']).graph;
  expect(nodes.slice(1).map(({ name, exists }) => [name, exists])).toEqual([
    ['deleted.md', false],
    ['link.md', true],
    ['module', true],
  ]);
});

test.for(['', 'privacy:\n  redact_patterns: ["^zx_\\\\d+"]\n'])(
  'names and specifiers in the graph are redacted (settings: %j)',
  (settings) => {
    const own = scratch();
    const secret = settings ? 'zx_4411' : `ghp_${'a1B2'.repeat(9)}`;
    own.write('.harnery.yaml', settings);
    own.commit('Add', { 'main.py': `import ${secret}\n`, [`${secret}.py`]: '' });
    const { graph } = own.json(['context', '--file', 'main.py']);
    expect(graph.edges).toMatchObject([{ dst: graph.nodes[1].id }]);
    expect(JSON.stringify(graph)).not.toContain(secret);
  },
);

test('the events come with the latest report, as corrected, and never with that of another task', () => {
  const repo = scratch();
  const report = (...flags) => repo.json(['context', '--include-events', ...flags]).latestReport;
  repo.harn(['task', 'create', 'Add retries']);
  repo.harn(['task', 'create', 'Fix the timeout']);
  repo.harn(['task', 'start', '1']);
  expect(report()).toBeNull();

  const { capsule_id } = repo.json(['checkpoint', 'create', '--done', 'Helper', '--next', 'Wrong step']);
  repo.harn(['checkpoint', 'create']);
  repo.harn(['checkpoint', 'correct', capsule_id, '--next', 'Add the flags']);
  expect(report()).toMatchObject({ checkpointId: capsule_id, done: ['Helper'], next: ['Add the flags'] });
  expect(repo.harn(['context', '--full', '--format', 'markdown'])).toContain('- next: Add the flags');

  repo.harn(['task', 'start', '2']);
  repo.harn(['checkpoint', 'create']);
  expect(report()).toBeNull();
});
