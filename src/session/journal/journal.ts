import { FoldedLog } from '#base/store/folded-log';
import { type SessionFiles, sessionFiles } from '#base/store/layout';
import type { Store } from '#base/store/store';
import { type Entry, EntrySchema } from './entries.ts';
import { applyEntry } from './fold.ts';
import { initialSessionState, type SessionState, SessionStateSchema } from './state.ts';

/** A session's journal, folded. Journal hooks append without it: see `append.ts`. */
export type Journal = FoldedLog<SessionState, Entry>;

export function openJournal(store: Store, sessionId: string): Journal {
  return openJournalAt(store, sessionFiles(store, sessionId));
}

export function openJournalAt(store: Store, files: SessionFiles): Journal {
  return new FoldedLog(store, {
    log: files.journal,
    cache: files.state,
    version: 3,
    entrySchema: EntrySchema,
    stateSchema: SessionStateSchema,
    initial: initialSessionState,
    apply: applyEntry,
  });
}
