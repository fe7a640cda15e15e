import { type SessionFiles, sessionFiles } from '#base/store/layout';
import { streamLines } from '#base/store/records';
import type { Store } from '#base/store/store';
import type { Instance } from '#session/instance';
import { type Entry, EntrySchema } from '#session/journal/entries';

export interface SessionFolder {
  files: SessionFiles;
  /** Undefined if only its journal can say. */
  sessionId?: string;
  /** The subagent that was named, if one was. */
  agentId?: string;
}

export function folderOf(store: Store, { sessionId, agentId }: Instance): SessionFolder {
  return { files: sessionFiles(store, sessionId), sessionId, agentId };
}

/** The whole journal, not its bounded fold, an entry at a time. */
export function readJournal(store: Store, files: SessionFiles, skipped?: { lines: number }): Iterable<Entry> {
  return streamLines(store, files.journal, EntrySchema, skipped);
}
