import type { Project } from '#base/project/project';
import { sessionFiles } from '#base/store/layout';
import { sessionFolders } from '#session/folders';
import { readHeartbeat } from '#session/heartbeat';
import type { Instance } from '#session/instance';
import { appendToJournal } from '#session/journal/append';
import { openJournalAt } from '#session/journal/journal';
import { lastTurn } from '#session/turns';
import { carryOn } from './fork.ts';

const MAX_CANDIDATES = 10;

/**
 * Approving a plan may clear the context, and then no event tells of the approval. It shows in a session that starts
 * while the one before it, in the same host, was still waiting for the answer. Returns whether that is the case.
 */
export async function carryOnApprovedPlan(project: Project, successor: Instance): Promise<boolean> {
  const { store } = project;
  const own = sessionFiles(store, successor.sessionId).directory;
  const pid = readHeartbeat(store, successor.sessionId)?.host_pid ?? undefined;
  const files = sessionFolders(store)
    .slice(0, MAX_CANDIDATES)
    .find((each) => each.directory !== own && lastTurn(store, each)?.host_pid === pid);
  const { identity, main } = files ? openJournalAt(store, files).state : {};
  const { is_plan, data, file } = main?.talk.asking ?? {};
  if (!is_plan || identity?.adapter !== successor.adapterId) return false;
  // With no process id, only its having ended tells it from a session in another terminal.
  if (pid === undefined && readHeartbeat(store, identity.session_id)) return false;
  await carryOn(project, identity.session_id, successor);
  await appendToJournal(store, successor, [
    { type: 'decision', decision: { kind: 'plan_approved', data, file } },
  ]);
  return true;
}
