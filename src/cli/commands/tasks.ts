import { Argument, type Command } from 'commander';
import { count } from '#base/text/format';
import { wrap } from '#base/text/layout';
import { quoteInline, quoteName } from '#base/text/quote';
import { listCheckpoints } from '#capsule/list';
import { settleAll } from '#recovery/settle';
import { hostName } from '#session/instance';
import { resolveInstance } from '#session/resolve';
import { requireTask } from '#tasks/binding';
import { blockingTasks, openItemsOf } from '#tasks/details';
import { taskDetailsJson, taskJson } from '#tasks/json';
import { LINK_KINDS, type LinkKind } from '#tasks/ledger/events';
import { TASK_STATUSES, taskStanding } from '#tasks/ledger/state';
import { findTask, taskDisplayId } from '#tasks/references';
import { closeTask, createTask, linkTasks, renameTask, startTask, unlinkTasks } from '#tasks/tasks';
import { NO_TASKS, taskLines, taskListLines, taskName } from '#views/terminal/tasks';
import { choice, type JsonOption, oneOf, sessionOption, withExample } from '../options.ts';
import { printResult, warn } from '../output.ts';
import { openTasks, type TaskFlags, viewedTask } from '../task-options.ts';
import { registerDecisions } from './decisions.ts';
import { registerProgress } from './progress.ts';

const REFERENCE = 'CTX-0001 in any case, its number or its ULID';
const CHECKPOINTS_SHOWN = 3;

export function registerTasks(program: Command): void {
  const task = program.command('task').description('keep tasks that outlive a session');
  const subcommand = (name: string, description: string, example: string): Command =>
    withExample(task.command(name).description(description), `harn task ${name} ${example}`.trim()).option(
      '--json',
      'print JSON',
    );

  subcommand('create', 'create a task', '"Add retries to the HTTP client"')
    .argument('<title...>', 'what the work is')
    .action(create);
  subcommand('list', 'list the tasks', '--status active')
    .addOption(sessionOption())
    .addOption(choice('--status <status>', 'only these', [...TASK_STATUSES, 'dropped']))
    .action(list);
  subcommand('show', 'show a task with its items, decisions and links', 'CTX-0001')
    .addOption(sessionOption())
    .argument('[ref]', `${REFERENCE} (default: the bound task)`)
    .action(show);
  subcommand('start', 'bind a task to this session and worktree', '1')
    .addOption(sessionOption())
    .argument('<ref>', REFERENCE)
    .action(start);
  subcommand('done', 'finish a task', 'ctx-1').argument('<ref>', REFERENCE).action(done);
  subcommand('drop', 'give a task up; `start` reopens it', '2').argument('<ref>', REFERENCE).action(drop);
  subcommand('rename', 'give a task another title', '1 "Retry idempotent requests"')
    .argument('<ref>', REFERENCE)
    .argument('<title...>', 'the new title')
    .action(rename);
  subcommand('link', 'say that a task blocks another, or is related to it', 'CTX-0001 blocks CTX-0002')
    .argument('<ref>', REFERENCE)
    .addArgument(
      new Argument('<kind>', 'how they are linked').choices(LINK_KINDS).argParser(oneOf(LINK_KINDS)),
    )
    .argument('<other>', 'the other task')
    .option('--remove', 'remove the link')
    .action(link);
  withExample(task, 'harn task create "Add retries to the HTTP client"', 'harn task start 1');
  registerProgress(program);
  registerDecisions(program);
}

async function create(words: string[], flags: JsonOption): Promise<void> {
  const { project, ledger } = await openTasks();
  const task = createTask(project, ledger, words.join(' '));
  printResult(flags, taskJson(task), ({ displayId }) => [
    wrap(`Created ${taskName(task)}`),
    `To work on it: harn task start ${displayId}`,
  ]);
}

async function list(flags: TaskFlags & { status?: string }): Promise<void> {
  const scope = await openTasks();
  const { state } = scope.ledger;
  const bound = viewedTask(scope, flags);
  const tasks = state.tasks.filter((task) => !flags.status || flags.status === taskStanding(task));
  const none =
    state.tasks.length > 0 ? `No task is ${flags.status}. \`harn task list\` shows them all.` : NO_TASKS;
  printResult(
    flags,
    tasks.map((task) => ({ ...taskJson(task), bound: task === bound })),
    () => (tasks.length > 0 ? taskListLines(state, tasks, bound) : [none]),
  );
}

async function show(reference: string | undefined, flags: TaskFlags): Promise<void> {
  const scope = await openTasks();
  const { project, ledger } = scope;
  const bound = viewedTask(scope, flags);
  const task =
    reference === undefined ? requireTask(bound, 'Give its id') : findTask(ledger.state, reference);
  const checkpoints = await settleAll(
    project,
    listCheckpoints(project, { taskId: task.id, limit: CHECKPOINTS_SHOWN }),
  );
  const json = {
    ...taskDetailsJson(ledger.state, task),
    bound: task === bound,
    latestCheckpoints: checkpoints.map(({ capsule }) => capsule.capsule_id),
  };
  printResult(flags, json, () => taskLines(ledger.state, task, task === bound, checkpoints));
}

async function start(reference: string, flags: TaskFlags): Promise<void> {
  const { project, ledger } = await openTasks();
  const task = findTask(ledger.state, reference);
  const instance = resolveInstance(project, flags);
  const { sessionId, adapterId } = instance;
  printResult(flags, { ...taskJson(await startTask(project, task, instance)), sessionId }, () => [
    wrap(`${task.status === 'done' ? 'Reopened' : 'Started'} ${taskName(task)}`),
    wrap(
      `It is bound to this worktree and to session ${quoteName(sessionId)}${adapterId ? ` (${hostName(adapterId)})` : ''}.`,
    ),
  ]);
  const blocking = blockingTasks(ledger.state, task).map(taskDisplayId);
  if (blocking.length > 0) warn(`${taskDisplayId(task)} is blocked by ${blocking.join(', ')}.`);
}

async function done(reference: string, flags: JsonOption): Promise<void> {
  const { ledger } = await openTasks();
  const task = findTask(ledger.state, reference);
  const verb = taskStanding(task) === 'done' ? 'Already finished' : 'Finished';
  printResult(flags, taskJson(closeTask(ledger, task, 'done')), () => [wrap(`${verb} ${taskName(task)}`)]);
  const open = openItemsOf(ledger.state, task).filter(({ type }) => type === 'todo' || type === 'blocker');
  if (open.length > 0)
    warn(
      `it still has ${count(open.length, 'open to-do or blocker', 'open to-dos or blockers')}. See \`harn progress list --task ${taskDisplayId(task)}\`.`,
    );
}

async function drop(reference: string, flags: JsonOption): Promise<void> {
  const { ledger } = await openTasks();
  const task = closeTask(ledger, findTask(ledger.state, reference), 'dropped');
  printResult(flags, taskJson(task), ({ displayId }) => [
    wrap(`Dropped ${taskName(task)}`),
    `To reopen it: harn task start ${displayId}`,
  ]);
}

async function rename(reference: string, words: string[], flags: JsonOption): Promise<void> {
  const { project, ledger } = await openTasks();
  const before = { ...findTask(ledger.state, reference) };
  const task = renameTask(project, ledger, before, words.join(' '));
  printResult(flags, { ...taskJson(task), previousTitle: before.title }, () => [
    wrap(`Renamed ${taskName(task)}`),
    wrap(`It was ${quoteInline(before.title)}.`),
  ]);
}

async function link(
  reference: string,
  kind: LinkKind,
  otherReference: string,
  flags: JsonOption & { remove?: boolean },
): Promise<void> {
  const { ledger } = await openTasks();
  const task = findTask(ledger.state, reference);
  const other = findTask(ledger.state, otherReference);
  (flags.remove ? unlinkTasks : linkTasks)(ledger, task, kind, other);
  const phrase = flags.remove
    ? { blocks: 'no longer blocks', related: 'is no longer related to' }
    : { blocks: 'blocks', related: 'is related to' };
  printResult(flags, { task: taskJson(task), kind, other: taskJson(other), linked: !flags.remove }, () => [
    `${taskDisplayId(task)} ${phrase[kind]} ${taskDisplayId(other)}.`,
  ]);
}
