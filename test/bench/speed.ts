import { rmSync } from 'node:fs';
import { Agent, HOOK_FILES } from '../support/agent.ts';
import {
  addCheckpoints,
  addTasks,
  growJournal,
  removeRepositories,
  repository,
  storeRestorer,
  withoutCodeCache,
  workingSession,
} from './fixtures.ts';
import { importRows } from './import.ts';
import { LIMIT_GROUPS } from './limits.ts';
import {
  briefing,
  checkpoint,
  cliJob,
  hookJob,
  peakMegabytes,
  shellJob,
  timeInterleaved,
} from './measure.ts';

const PROMPT = 'Make the client retry on 503, and keep the public names as they are. '.repeat(6);
const OUTPUT = `${'✓ a test that passed (3 ms)\n'.repeat(100)}Error: expected 3 attempts, got 4`;
let sessions = 0;

const prompt = (session, text = PROMPT) => hookJob(session, 'UserPromptSubmit', { prompt: text });
const edit = (session) =>
  hookJob(session, 'PostToolUse', {
    tool_name: 'Edit',
    tool_input: { file_path: session.box.path('src/module-1/file-1.ts') },
    tool_response: { originalFile: 'export const value = 1;\n'.repeat(400) },
    context_window: { context_window_size: 1_000_000 },
  });
const statusLine = ({ box, id }) => {
  box.harn(['init', '--adapter', 'claude-code', '--statusline', '--yes']);
  const { command } = JSON.parse(box.read(HOOK_FILES['claude-code'])).statusLine;
  let input_tokens = 1000;
  const usage = () => ({
    context_window_size: 1_000_000,
    current_usage: { input_tokens: input_tokens++ },
    used_percentage: 1,
  });
  return shellJob(
    box,
    command,
    () => JSON.stringify({ session_id: id, cwd: box.repo, context_window: usage() }),
    { expect: /1%/ },
  );
};
const quietStart = (session) => {
  const fields = () => ({ source: 'startup', session_id: `new-${sessions++}` });
  return hookJob(session, 'SessionStart', fields, {
    expect: /^$/,
    before: () => forgetHeartbeats(session.box),
  });
};

/** Each group gives rows of `[name, job, limit]`. A limit is a multiple of an empty start, or is made from other rows. */
export const GROUPS = {
  async hooks() {
    const claude = workingSession(repository());
    const codex = new Agent(claude.box, 'codex', 'bench-codex');
    const configured = workingSession(repository());
    configured.box.write('.harnery.yaml', 'briefing:\n  max_bytes: 7000\n');
    const empty = repository();
    return [
      ['Prompt', prompt(claude), 1.3],
      ['Prompt, with a settings file', prompt(configured), 1.3],
      ['Tool: edit', edit(claude), 1.3],
      [
        'Tool: failed test',
        hookJob(claude, 'PostToolUseFailure', {
          tool_name: 'Bash',
          tool_input: { command: 'npm test' },
          error: `Exit code 1\n${OUTPUT}`,
        }),
        1.3,
      ],
      ['Task', hookJob(claude, 'TaskCreated', { task_id: '1', task_subject: 'Wire the flags' }), 1.3],
      ['Stop', hookJob(claude, 'Stop', { last_assistant_message: PROMPT }), 1.3],
      [
        'Codex model request',
        hookJob(codex, 'PostModelRequest', { status: 'completed', token_usage: { total_tokens: 1000 } }),
        1.3,
      ],
      ['Status line', statusLine(claude), 1.3],
      ['Prompt, no code cache', withoutCodeCache(prompt(claude))],
      ['Quiet SessionStart, Claude Code', quietStart(new Agent(empty, 'claude-code', 'new')), 1.5],
      ['Quiet SessionStart, Codex', quietStart(new Agent(empty, 'codex', 'new')), 1.5],
    ];
  },

  async checkpoints() {
    const session = workingSession(repository());
    return [
      ['Checkpoint: 1,000 files, 20 dirty', checkpoint(session), 2.5],
      ['Briefing: 1,000 files, 20 dirty', briefing(session), 2.5],
      ['Checkpoint: no code cache', withoutCodeCache(checkpoint(session))],
      ['harn checkpoint status', cliJob(session.box, ['checkpoint', 'status'], /Phase/), 3],
      ['harn --help', cliJob(session.box, ['--help'], /Usage/), 3],
    ];
  },

  async large() {
    const session = workingSession(repository({ files: 50_000, dirty: 500 }));
    const status = { box: session.box, program: 'git', args: ['status'] };
    const limit = (ratioOf) => 3 + 1.5 * ratioOf(status);
    return [
      ['Bare git status: 50,000 files', status],
      ['Checkpoint: 50,000 files, 500 dirty', checkpoint(session), limit],
      ['Briefing: 50,000 files, 500 dirty', briefing(session), limit],
    ];
  },

  async aged() {
    const [fresh, aged, wordy] = [0, 1, 2].map(() => workingSession(repository()));
    growJournal(aged, 50_000, 0);
    growJournal(wordy, 50_000, 500);
    for (const { box } of [aged, wordy]) {
      await addCheckpoints(box, 2000, (index) => ({
        sessionId: `old-${index}`,
        reason: 'session_end',
        author: 'hook',
      }));
    }
    for (const { box } of [fresh, aged, wordy]) box.write('.harnery.yaml', 'sessions:\n  offer_hours: 0\n');
    const renew = storeRestorer(fresh.box);
    const afterWork = (session) => ({ before: () => session.reply() });
    const jobs = {
      Prompt: (session) => ({
        ...prompt(session, 'Next one.'),
        before: session === fresh ? renew : undefined,
      }),
      Tool: edit,
      Checkpoint: checkpoint,
      Briefing: briefing,
      PostCompact: (session) => hookJob(session, 'PostCompact', { trigger: 'auto', compact_summary: PROMPT }),
      StopFailure: (session) => hookJob(session, 'StopFailure', { error: 'rate_limit' }, afterWork(session)),
      SessionEnd: (session) => hookJob(session, 'SessionEnd', {}, afterWork(session)),
      SessionStart: quietStart,
    };
    return Object.entries(jobs).flatMap(([name, job]) => {
      const baseline = job(fresh);
      const limit = (ratioOf) => 1.2 * ratioOf(baseline);
      return [
        [`${name}: new store`, baseline],
        [`${name}: aged store`, job(aged), limit],
        [`${name}: aged, 500 prompts`, job(wordy), limit],
      ];
    });
  },

  async tasks() {
    const box = repository();
    await addTasks(box, 200);
    const report = { done: ['Wrote the helper'], remaining: ['Wire the flags'] };
    await addCheckpoints(box, 2000, (index) => ({
      sessionId: `session-${index % 200}`,
      task: String((index % 200) + 1),
      message: `Step ${index}`,
      report,
      // The task that is resumed has real file lists.
      skipCheckout: index % 200 !== 199,
    }));
    box.harn(['task', 'start', '200']);
    const context = cliJob(box, ['context', '--full'], /"imports"/);
    const forgetImports = () => rmSync(box.path('.harnery/imports.json'), { force: true });
    return [
      ['harn resume', cliJob(box, ['resume'], /Step 1999/), 6],
      ['harn checkpoint list', cliJob(box, ['checkpoint', 'list'], /Step 1999/), 6],
      ['harn task list', cliJob(box, ['task', 'list'], /CTX-0200/), 6],
      ['harn context --full, files unparsed', { ...context, before: forgetImports }, 6],
      ['harn context --full', context, 6],
    ];
  },

  import: importRows,
  ...LIMIT_GROUPS,

  async growth() {
    const rows = [];
    for (const scale of [1, 10, 100]) {
      const dirty = workingSession(repository({ files: 2000, dirty: 20 * scale }));
      rows.push(
        [`Checkpoint: ${20 * scale} dirty files`, checkpoint(dirty)],
        [`Briefing: ${20 * scale} dirty files`, briefing(dirty)],
      );
    }
    for (const scale of [1, 10, 100]) {
      const session = workingSession(repository());
      const text = PROMPT.repeat(scale);
      rows.push(
        [`Prompt: ${text.length} bytes`, prompt(session, text)],
        [`Checkpoint: after such prompts`, checkpoint(session)],
      );
    }
    for (const amount of [20, 200, 2000]) {
      const session = workingSession(repository());
      await addCheckpoints(session.box, amount, () => ({ sessionId: session.id }));
      rows.push(
        [`Checkpoint: ${amount} before it`, checkpoint(session)],
        [`Briefing: ${amount} checkpoints`, briefing(session)],
      );
    }
    return rows;
  },
};

export async function reportSpeed(groups, rounds) {
  if (groups.length > 0) console.log(`${'Case'.padEnd(38)}  Median    p95     ms  Peak MB  Limit`);
  for (const group of groups) {
    const rows = await GROUPS[group]();
    const { box } = rows[0][1];
    box.write('../empty.cjs', '');
    const empty = { box, program: process.execPath, args: [box.path('../empty.cjs')] };
    const times = timeInterleaved([empty, ...rows.map(([, job]) => job)], rounds);
    const ratioOf = (job, statistic = 'median') => times.get(job)[statistic] / times.get(empty)[statistic];
    const emptyPeak = peakMegabytes(empty);
    console.log(
      `\n${group} (empty Node: ${times.get(empty).median.toFixed(1)} ms, ${emptyPeak.toFixed(0)} MB)`,
    );
    for (const [name, job, limit] of rows) {
      const most = typeof limit === 'function' ? limit(ratioOf) : limit;
      const cells = [
        `${ratioOf(job).toFixed(2)}x`.padStart(6),
        `${ratioOf(job, 'p95').toFixed(2)}x`.padStart(5),
        times.get(job).median.toFixed(0).padStart(5),
        (job.program === 'git' ? '' : `+${(peakMegabytes(job) - emptyPeak).toFixed(0)}`).padStart(7),
        most ? `${most.toFixed(2)}x${ratioOf(job) > most ? ' MISSED' : ''}` : '',
      ];
      console.log(`${name.padEnd(38)}  ${cells.join('  ')}`.trimEnd());
    }
    removeRepositories();
  }
}

/** The sessions that earlier rounds started would otherwise pile up as live ones. */
function forgetHeartbeats(box) {
  for (const file of box.files('.harnery/live')) if (box.read(file).includes('"new-')) rmSync(box.path(file));
}
