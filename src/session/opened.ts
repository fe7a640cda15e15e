import * as v from 'valibot';
import type { Project } from '#base/project/project';
import { openedSessionFile, sessionFiles } from '#base/store/layout';
import { appendRecords, readLines } from '#base/store/records';

const OpenedSchema = v.object({ session_id: v.string() });

/** Makes a session that has no host the one that commands here act on, until an agent works here again. */
export function rememberOpened({ store, worktree }: Project, sessionId: string): void {
  appendRecords(store, openedSessionFile(store, worktree), [{ session_id: sessionId }]);
}

/** A heartbeat goes when its session ends, so an agent's checkpoint makes its work here count for good. */
export function forgetOpenedBefore({ store, worktree }: Project, agentWorkedAt: string): void {
  const name = openedSessionFile(store, worktree);
  if ((store.stat(name)?.mtimeMs ?? Number.POSITIVE_INFINITY) < Date.parse(agentWorkedAt)) store.remove(name);
}

/** The opened session's id, unless it was opened before `agentHeardAt` or has been erased. */
export function openedSession({ store, worktree }: Project, agentHeardAt: number): string | undefined {
  const name = openedSessionFile(store, worktree);
  if ((store.stat(name)?.mtimeMs ?? 0) <= agentHeardAt) return undefined;
  const id = readLines(store, name, OpenedSchema).records.at(-1)?.session_id;
  return id && store.stat(sessionFiles(store, id).journal) ? id : undefined;
}
