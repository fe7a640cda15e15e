import type { Project } from '#base/project/project';
import { type Instance, isAgentsShell } from '#session/instance';
import type { Reason } from '#session/journal/entries';
import { chosenTask, requireTask } from '#tasks/binding';
import { ownLedger } from '#tasks/ledger/ledger';
import { type Checkpoint, type CheckpointRequest, createCheckpoint } from './create.ts';

export interface TypedCheckpoint extends Omit<CheckpointRequest, 'reason' | 'author' | 'late'> {
  /** By default `manual`. */
  reason?: Reason;
  /** By default an agent if this process runs in one's shell. */
  author?: 'agent' | 'operator';
}

/** A checkpoint that a person or an agent asked for. Unlike a hook's, it can be refused. */
export async function createTypedCheckpoint(
  project: Project,
  instance: Instance,
  { reason = 'manual', author = typist(), ...request }: TypedCheckpoint,
): Promise<Checkpoint> {
  if (project.settings.tasks.required)
    requireTask(chosenTask(project, (await ownLedger(project)).state, instance, request.task));
  return createCheckpoint(project, instance, { ...request, reason, author });
}

export function typist(): 'agent' | 'operator' {
  return isAgentsShell() ? 'agent' : 'operator';
}
