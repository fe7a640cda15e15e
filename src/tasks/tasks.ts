import { HarnError } from '#base/errors';
import type { Project } from '#base/project/project';
import { newId } from '#base/store/ids';
import { now } from '#base/text/format';
import { gitText } from '#checkout/git';
import type { Instance } from '#session/instance';
import { bindTask } from './binding.ts';
import { entryText, MAX_TITLE_BYTES } from './entry-text.ts';
import type { LinkKind } from './ledger/events.ts';
import { type Ledger, projectIdentity } from './ledger/ledger.ts';
import { isSameLink, type LedgerState, type Link, type Task, taskStanding } from './ledger/state.ts';
import { appendNumbered } from './numbering.ts';
import { taskDisplayId } from './references.ts';

export function createTask(project: Project, ledger: Ledger, given: string): Task {
  const title = entryText(project, 'title', given, MAX_TITLE_BYTES);
  const task_id = newId();
  const project_id = projectIdentity(project, ledger.state).id;
  return appendNumbered(ledger, 'tasks', task_id, (number) => ({
    type: 'task.created',
    at: now(),
    task_id,
    number,
    title,
    project_id,
  }));
}

/** Binds it to the session and the worktree. A finished task is reopened. */
export async function startTask(project: Project, task: Task, instance: Instance): Promise<Task> {
  const head = project.gitDirectory
    ? await gitText(project, ['rev-parse', '--verify', 'HEAD']).catch(() => undefined)
    : undefined;
  bindTask(project, task, instance, { worktree: true, head });
  return { ...task, status: 'active', dropped: undefined, updated_at: now() };
}

/** Also unbinds it everywhere. Closing it again in the same way changes nothing. */
export function closeTask(ledger: Ledger, task: Task, how: 'done' | 'dropped'): Task {
  if (taskStanding(task) === how) return task;
  const at = now();
  const dropped = how === 'dropped' || undefined;
  ledger.append({ type: 'task.completed', at, task_id: task.id, dropped });
  return { ...task, status: 'done', dropped, updated_at: at };
}

/** The event keeps the old title. */
export function renameTask(project: Project, ledger: Ledger, task: Task, given: string): Task {
  const title = entryText(project, 'title', given, MAX_TITLE_BYTES);
  if (title === task.title) return task;
  const about = { at: now(), task_id: task.id };
  const type = task.status === 'done' ? 'task.completed' : 'task.started';
  ledger.append(
    { type: 'task.created', ...about, number: task.number, title, renamed_from: task.title },
    ...(task.status === 'open' ? [] : [{ type, ...about, restated: true } as const]),
  );
  return { ...task, title, updated_at: about.at };
}

/** Linking again changes nothing. */
export function linkTasks(ledger: Ledger, task: Task, kind: LinkKind, other: Task): void {
  const [name, otherName] = [task, other].map(taskDisplayId);
  if (task.id === other.id)
    throw new HarnError('bad_link', `${name} cannot be linked to itself. Name another task.`);
  if (kind === 'blocks' && heldUpBy(ledger.state, other).has(task.id)) {
    throw new HarnError(
      'bad_link',
      `${otherName} already blocks ${name}, directly or through other tasks, so neither could start. Remove that link first, with --remove.`,
    );
  }
  const link = { task_id: task.id, kind, other_id: other.id };
  if (!hasLink(ledger.state, link)) ledger.append({ type: 'task.linked', at: now(), ...link });
}

export function unlinkTasks(ledger: Ledger, task: Task, kind: LinkKind, other: Task): void {
  const link = { task_id: task.id, kind, other_id: other.id };
  if (!hasLink(ledger.state, link)) {
    const name = taskDisplayId(task);
    throw new HarnError('unknown_link', `There is no such link. \`harn task show ${name}\` lists its links.`);
  }
  ledger.append({ type: 'task.unlinked', at: now(), ...link });
}

function hasLink({ links }: LedgerState, link: Link): boolean {
  return links.some((known) => isSameLink(known, link));
}

/** The task and all that wait for it. */
function heldUpBy({ links }: LedgerState, task: Task): Set<string> {
  const reached = new Set([task.id]);
  for (const id of reached) {
    for (const link of links) if (link.kind === 'blocks' && link.task_id === id) reached.add(link.other_id);
  }
  return reached;
}
