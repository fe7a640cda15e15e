import type { Command } from 'commander';
import type { Project } from '#base/project/project';
import { count } from '#base/text/format';
import { findReader, resolveInstance, type SessionChoice } from '#session/resolve';
import { boundTask } from '#tasks/binding';
import { type Ledger, ownLedger } from '#tasks/ledger/ledger';
import type { Task } from '#tasks/ledger/state';
import { findTask } from '#tasks/references';
import { currentProject, type JsonOption, sessionOption } from './options.ts';
import { warn } from './output.ts';

export interface TaskFlags extends SessionChoice, JsonOption {
  task?: string;
}

interface TaskScope {
  project: Project;
  ledger: Ledger;
}

export function withTaskOptions(command: Command): Command {
  return command
    .option('--task <ref>', "the task (default: the session's, else the worktree's)")
    .addOption(sessionOption())
    .option('--json', 'print JSON');
}

export async function openTasks(): Promise<TaskScope> {
  const project = await currentProject();
  const ledger = await ownLedger(project);
  const unread = ledger.skipped.damaged + ledger.skipped.newer;
  if (unread > 0) warn(`${count(unread, 'line')} of the event log could not be read. See \`harn doctor\`.`);
  return { project, ledger };
}

/** The task to write to. Where several sessions are live, one must be named rather than guessed. */
export function targetTask({ project, ledger }: TaskScope, flags: TaskFlags): Task | undefined {
  if (flags.task !== undefined) return findTask(ledger.state, flags.task);
  return boundTask(project, ledger.state, resolveInstance(project, flags));
}

/** The task to read. Where several sessions are live, the worktree's will do. */
export function viewedTask({ project, ledger }: TaskScope, flags: TaskFlags): Task | undefined {
  if (flags.task !== undefined) return findTask(ledger.state, flags.task);
  return boundTask(project, ledger.state, findReader(() => resolveInstance(project, flags)).reader);
}
