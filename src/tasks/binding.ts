import { HarnError } from '#base/errors';
import type { Project } from '#base/project/project';
import { now } from '#base/text/format';
import type { Instance } from '#session/instance';
import { operatorInstance } from '#session/resolve';
import { appendEvent } from './ledger/ledger.ts';
import { type LedgerState, MAIN_WORKTREE, type Task } from './ledger/state.ts';
import { findTask, taskById } from './references.ts';

/** The session's task, else the worktree's. With no instance, the worktree's. */
export function boundTask(project: Project, ledger: LedgerState, instance?: Instance): Task | undefined {
  const { store, worktree } = project;
  const here = [store.hash(worktree), ...(worktree === project.root ? [MAIN_WORKTREE] : [])];
  const own = instance && store.hash(instance.sessionId);
  const latestOf = (...holders: (string | undefined)[]): string | undefined =>
    ledger.bindings.findLast(({ holder }) => holders.includes(holder))?.task_id;
  // The operator's session never ends, so its old task must not hide one that was started here since.
  return taskById(
    ledger,
    isOperator(project, instance) ? latestOf(own, ...here) : (latestOf(own) ?? latestOf(...here)),
  );
}

/** The task that `--task` names, else the bound one. */
export function chosenTask(
  project: Project,
  ledger: LedgerState,
  instance: Instance | undefined,
  reference: string | undefined,
): Task | undefined {
  return reference === undefined ? boundTask(project, ledger, instance) : findTask(ledger, reference);
}

export function requireTask(task: Task | undefined, howToName = 'Name one with --task REF'): Task {
  if (task) return task;
  throw new HarnError(
    'no_task',
    `No task specified. ${howToName}, or bind one with \`harn task start REF\`.`,
  );
}

/** Makes the task the session's, and with `worktree` the default of every session here that has none. */
export function bindTask(
  project: Project,
  task: Task,
  instance: Instance | undefined,
  { worktree, head }: { worktree: boolean; head?: string },
): void {
  const { store } = project;
  appendEvent(store, {
    type: 'task.started',
    at: now(),
    task_id: task.id,
    ...(instance && { session_hash: store.hash(instance.sessionId) }),
    ...(worktree && { worktree_hash: store.hash(project.worktree) }),
    ...(worktree && project.worktree === project.root && { is_main: true }),
    head,
  });
}

/**
 * Binds an agent's session alone, so that others here keep their task. A person's choice holds for the worktree, and so
 * for the agent that they start next. Reading up on a finished task does not reopen it.
 */
export function carryOnTask(
  project: Project,
  ledger: LedgerState,
  task: Task | undefined,
  heir: Instance,
): void {
  if (!task || task.status === 'done') return;
  const own = project.store.hash(heir.sessionId);
  const hasOwn = isOperator(project, heir) || ledger.bindings.some(({ holder }) => holder === own);
  if (!hasOwn || boundTask(project, ledger, heir) !== task)
    bindTask(project, task, heir, { worktree: isOperator(project, heir) });
}

function isOperator(project: Project, instance: Instance | undefined): boolean {
  return instance?.sessionId === operatorInstance(project).sessionId;
}
