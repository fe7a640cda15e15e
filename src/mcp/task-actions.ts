import * as z from 'zod';
import { HarnError } from '#base/errors';
import type { Project } from '#base/project/project';
import { findReader } from '#session/resolve';
import { boundTask } from '#tasks/binding';
import { blockingTasks } from '#tasks/details';
import { addDecision, addItem, setItemStatus, withdrawDecisions } from '#tasks/entries';
import { ITEM_TYPES, LINK_KINDS } from '#tasks/ledger/events';
import type { Ledger } from '#tasks/ledger/ledger';
import type { ProgressItem, Task } from '#tasks/ledger/state';
import { decisionDisplayId, findTask, itemDisplayId, taskDisplayId } from '#tasks/references';
import { closeTask, createTask, linkTasks, renameTask, startTask, unlinkTasks } from '#tasks/tasks';
import { taskRecord, taskRecords } from '#views/task-records';
import { ITEM_VERBS } from '#views/terminal/tasks';
import type { Call } from './call.ts';
import { requirePrivate } from './tool.ts';

const Reference = z.union([z.string(), z.int()]);

export const TaskFields = z.object({
  task: Reference.optional().describe('Such as CTX-0001. By default the started one.'),
  text: z.string().optional().describe('The title, item or decision.'),
  type: z.enum(ITEM_TYPES).optional().describe('For add_item. By default todo.'),
  ids: z.array(Reference).min(1).optional().describe('Items (PX-0001) or decisions (DX-0001) to change.'),
  why: z.string().optional().describe('The reason for a decision, or for withdrawing it.'),
  project: z.boolean().optional().describe("The decision is the whole project's."),
  other: Reference.optional().describe('The task to link to.'),
  relation: z.enum(LINK_KINDS).optional().describe('How `task` stands to `other`. By default blocks.'),
});

type Input = z.infer<typeof TaskFields>;

interface Scope {
  call: Call;
  project: Project;
  ledger: Ledger;
  action: string;
  input: Input;
}

interface Action {
  takes: (keyof Input)[];
  /** A change answers with ids alone, so it needs no leave to read private records. */
  run(scope: Scope): string | Promise<string>;
}

export const ACTIONS = {
  list: {
    takes: [],
    run(scope) {
      requirePrivate(scope.call, 'Tasks are');
      return taskRecords(scope.ledger.state, viewedTask(scope));
    },
  },
  show: {
    takes: ['task'],
    run(scope) {
      requirePrivate(scope.call, 'Tasks are');
      return taskRecord(scope.ledger.state, viewedTask(scope) ?? noTask(scope));
    },
  },
  create: {
    takes: ['text'],
    run: (scope) =>
      `Created ${taskDisplayId(createTask(scope.project, scope.ledger, needed(scope, 'text')))}. To work on it, start it.`,
  },
  start: {
    takes: ['task'],
    async run(scope) {
      const task = await startTask(scope.project, namedTask(scope, 'task'), scope.call.caller());
      const blocking = blockingTasks(scope.ledger.state, task).map(taskDisplayId).join(', ');
      return `Started ${taskDisplayId(task)}.${blocking && ` It is blocked by ${blocking}.`}`;
    },
  },
  rename: {
    takes: ['task', 'text'],
    run: (scope) =>
      `Renamed ${taskDisplayId(renameTask(scope.project, scope.ledger, targetTask(scope), needed(scope, 'text')))}.`,
  },
  done: closing('done', 'Finished'),
  drop: closing('dropped', 'Dropped'),
  link: linking(linkTasks, 'Linked'),
  unlink: linking(unlinkTasks, 'Unlinked'),
  add_item: {
    takes: ['task', 'type', 'text'],
    run(scope) {
      const { type = 'todo' } = scope.input;
      const task = targetTask(scope);
      const item = addItem(scope.project, scope.ledger, task, type, needed(scope, 'text'));
      return `Added ${type} ${itemDisplayId(item)} to ${taskDisplayId(task)}.`;
    },
  },
  finish_items: marking('done'),
  reopen_items: marking('open'),
  remove_items: marking('removed'),
  add_decision: {
    takes: ['task', 'project', 'text', 'why'],
    run(scope) {
      const { project, ledger, input } = scope;
      if (input.project && input.task !== undefined)
        throw new HarnError('usage', 'Give `task` or `project`, not both.');
      const task = input.project ? undefined : namedOrBound(scope);
      const decision = addDecision(project, ledger, task, { text: needed(scope, 'text'), why: input.why });
      return `Recorded ${decisionDisplayId(decision)} for ${task ? taskDisplayId(task) : 'the whole project'}.`;
    },
  },
  withdraw_decisions: {
    takes: ['ids', 'why'],
    run(scope) {
      const decisions = withdrawDecisions(
        scope.project,
        scope.ledger,
        needed(scope, 'ids').map(String),
        scope.input.why,
      );
      return `Withdrew ${decisions.map(decisionDisplayId).join(', ')}.`;
    },
  },
} satisfies Record<string, Action>;

export const ACTION_NAMES = Object.keys(ACTIONS) as (keyof typeof ACTIONS)[];

function closing(how: 'done' | 'dropped', verb: string): Action {
  return {
    takes: ['task'],
    run: (scope) => `${verb} ${taskDisplayId(closeTask(scope.ledger, targetTask(scope), how))}.`,
  };
}

function linking(change: typeof linkTasks, verb: string): Action {
  return {
    takes: ['task', 'relation', 'other'],
    run(scope) {
      const { relation = 'blocks' } = scope.input;
      const [task, other] = [targetTask(scope), namedTask(scope, 'other')];
      change(scope.ledger, task, relation, other);
      return `${verb}: ${taskDisplayId(task)} ${relation} ${taskDisplayId(other)}.`;
    },
  };
}

function marking(status: ProgressItem['status']): Action {
  return {
    takes: ['ids'],
    run(scope) {
      const items = setItemStatus(scope.ledger, needed(scope, 'ids').map(String), status);
      return `${ITEM_VERBS[status]} ${items.map(itemDisplayId).join(', ')}.`;
    },
  };
}

function needed<Name extends keyof Input>({ action, input }: Scope, name: Name): NonNullable<Input[Name]> {
  const value = input[name];
  if (value === undefined) throw new HarnError('usage', `${action} needs \`${name}\`.`);
  return value;
}

function namedTask(scope: Scope, name: 'task' | 'other'): Task {
  return findTask(scope.ledger.state, String(needed(scope, name)));
}

function namedOrBound(scope: Scope): Task | undefined {
  const { project, ledger, call, input } = scope;
  return input.task === undefined
    ? boundTask(project, ledger.state, call.caller())
    : namedTask(scope, 'task');
}

function targetTask(scope: Scope): Task {
  return namedOrBound(scope) ?? noTask(scope);
}

/** For a read, the worktree's task will do where the caller cannot be told. */
function viewedTask(scope: Scope): Task | undefined {
  const { project, ledger, call, input } = scope;
  return input.task === undefined
    ? boundTask(project, ledger.state, findReader(call.caller).reader)
    : namedTask(scope, 'task');
}

function noTask({ action }: Scope): never {
  throw new HarnError('no_task', `No task is started here, so ${action} needs \`task\`.`);
}
