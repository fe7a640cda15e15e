import { Argument, type Command } from 'commander';
import { wrap } from '#base/text/layout';
import { oneLine } from '#base/text/quote';
import { requireTask } from '#tasks/binding';
import { itemsOf } from '#tasks/details';
import { addItem, setItemStatus } from '#tasks/entries';
import { itemJson } from '#tasks/json';
import { ITEM_TYPES, type ItemType } from '#tasks/ledger/events';
import { type ProgressItem, type Task, taskStanding } from '#tasks/ledger/state';
import { itemDisplayId, taskDisplayId } from '#tasks/references';
import { ITEM_VERBS, itemLines, NO_TASKS, taskName } from '#views/terminal/tasks';
import { type JsonOption, oneOf, withExample } from '../options.ts';
import { printResult, warn } from '../output.ts';
import { openTasks, type TaskFlags, targetTask, viewedTask, withTaskOptions } from '../task-options.ts';

type ListFlags = TaskFlags & { open?: boolean };

const EXAMPLE = 'harn progress add todo "Wire the retry settings into the CLI"';

export function registerProgress(program: Command): void {
  const progress = program.command('progress').description("keep a task's to-dos, blockers, risks and notes");
  withTaskOptions(withExample(progress.command('add'), EXAMPLE))
    .description('add an item to a task')
    .addArgument(new Argument('<type>', 'what it is').choices(ITEM_TYPES).argParser(oneOf(ITEM_TYPES)))
    .argument('<text...>', 'the item')
    .action(add);
  withTaskOptions(withExample(progress.command('list'), 'harn progress list --open'))
    .description("list a task's items; with no task bound, every task's")
    .option('--open', 'leave out the finished ones')
    .action(list);
  for (const [name, status, description] of [
    ['done', 'done', 'mark items as finished'],
    ['remove', 'removed', 'remove items'],
    ['reopen', 'open', 'reopen items that were finished or removed'],
  ] as const) {
    withExample(progress.command(name), `harn progress ${name} PX-0001`)
      .description(description)
      .argument('<ref...>', 'PX-0001 in any case, its number or its ULID')
      .option('--json', 'print JSON')
      .action((references: string[], flags: JsonOption) => setStatus(references, status, flags));
  }
  withExample(progress, EXAMPLE, 'harn progress done 1');
}

async function add(type: ItemType, words: string[], flags: TaskFlags): Promise<void> {
  const scope = await openTasks();
  const task = requireTask(targetTask(scope, flags));
  const item = addItem(scope.project, scope.ledger, task, type, words.join(' '));
  printResult(flags, itemJson(item), ({ displayId }) => [
    `Added ${type} ${displayId} to ${taskDisplayId(task)}.`,
  ]);
  if (task.status === 'done')
    warn(`${taskDisplayId(task)} is ${taskStanding(task)}. \`harn task start ${task.number}\` reopens it.`);
}

async function list(flags: ListFlags): Promise<void> {
  const scope = await openTasks();
  const { state } = scope.ledger;
  const viewed = viewedTask(scope, flags);
  const groups = (viewed ? [viewed] : state.tasks)
    .map((task) => ({
      task,
      items: itemsOf(state, task).filter(({ status }) => !flags.open || status === 'open'),
    }))
    .filter(({ items }) => items.length > 0);
  const none = state.tasks.length > 0 ? noItemLines(viewed, flags) : [NO_TASKS];
  printResult(
    flags,
    groups.flatMap(({ items }) => items.map(itemJson)),
    () =>
      groups.length > 0
        ? groups.flatMap(({ task, items }) => ['', wrap(taskName(task)), ...itemLines(items)]).slice(1)
        : none,
  );
}

function noItemLines(task: Task | undefined, flags: ListFlags): string[] {
  const naming = task && flags.task === undefined ? '' : ` --task ${task?.number ?? 'REF'}`;
  return [
    `No ${flags.open ? 'open ' : ''}items${task ? ` in ${taskDisplayId(task)}` : ''}.`,
    `Add one with: harn progress add todo "TEXT"${naming}`,
  ];
}

async function setStatus(
  references: string[],
  status: ProgressItem['status'],
  flags: JsonOption,
): Promise<void> {
  const items = setItemStatus((await openTasks()).ledger, references, status);
  printResult(flags, items.map(itemJson), () =>
    items.map((item) => wrap(`${ITEM_VERBS[status]} ${itemDisplayId(item)}: ${oneLine(item.text)}`)),
  );
}
