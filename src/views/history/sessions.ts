import type { Project } from '#base/project/project';
import { HASH_PATTERN } from '#base/store/fields';
import { LAYOUT, type SessionFiles, sessionFiles, sessionFilesByHash } from '#base/store/layout';
import { type Lines, readLines } from '#base/store/records';
import type { Store } from '#base/store/store';
import { type Entry, EntrySchema } from '#session/journal/entries';
import { openJournalAt } from '#session/journal/journal';
import { resolveInstance, type SessionChoice } from '#session/resolve';

export interface SessionFolder {
  files: SessionFiles;
  /** Undefined if only its journal can say. */
  sessionId?: string;
  /** The subagent that was named, if one was. */
  agentId?: string;
}

/** Every session's folder, most recently written first. */
export function allSessions(store: Store): SessionFolder[] {
  return store
    .list(LAYOUT.sessions)
    .filter((name) => HASH_PATTERN.test(name) && store.stat(`${LAYOUT.sessions}/${name}`)?.isDirectory())
    .map((hash) => sessionFilesByHash(store, hash))
    .map((files) => ({ files, time: writtenAt(store, { files }) }))
    .sort((a, b) => b.time - a.time)
    .map(({ files }) => ({ files }));
}

/**
 * The session that a command means. A person who looks back with no agent at work means the last agent in this
 * worktree as much as their own session, and gets both, most recently written first.
 */
export function chosenSessions(
  project: Project,
  choice: SessionChoice,
  { sessionId, agentId, source } = resolveInstance(project, choice),
): [SessionFolder, ...SessionFolder[]] {
  const { store, worktree } = project;
  const own = { files: sessionFiles(store, sessionId), sessionId, agentId };
  if (source !== 'operator' || choice.session !== undefined) return [own];
  const lastAgent = allSessions(store).find(({ files }) => {
    const { identity } = openJournalAt(store, files).state;
    return identity?.worktree === worktree && identity.adapter !== null;
  });
  if (!lastAgent) return [own];
  return writtenAt(store, lastAgent) > writtenAt(store, own) ? [lastAgent, own] : [own, lastAgent];
}

/** The whole journal, not its bounded fold. */
export function readJournal(store: Store, files: SessionFiles): Lines<Entry> {
  return readLines(store, files.journal, EntrySchema);
}

function writtenAt(store: Store, { files }: SessionFolder): number {
  return store.stat(files.journal)?.mtimeMs ?? 0;
}
