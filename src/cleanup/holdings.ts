import { unless } from '#base/errors';
import { worktreesOfStore } from '#base/project/locate';
import type { Project } from '#base/project/project';
import { LAYOUT, type SessionFiles, sessionFilesByHash } from '#base/store/layout';
import { readLines, readRecord } from '#base/store/records';
import { Store } from '#base/store/store';
import { listGenerations, readCapsule } from '#capsule/read';
import { type Capsule, CapsuleSchema } from '#capsule/schema';
import { type Entry, EntrySchema } from '#session/journal/entries';
import { namesIn } from './items.ts';

interface CapsuleFile {
  store: Store;
  name: string;
  capsule: Capsule;
}

/** All that can be read of one session, shared copies included. */
export interface Holdings {
  files: SessionFiles;
  entries: Entry[];
  capsules: CapsuleFile[];
  damagedCapsules: string[];
  hasNewerRecords: boolean;
}

export function readHoldings(store: Store, hash: string, shared: CapsuleFile[]): Holdings {
  const files = sessionFilesByHash(store, hash);
  const journal = unless(['unsafe_store'], () => readLines(store, files.journal, EntrySchema));
  const read = (unless(['unsafe_store'], () => listGenerations(store, files)) ?? []).map((generation) => ({
    name: files.capsule(generation),
    stored: readCapsule(store, files, generation),
  }));
  return {
    files,
    entries: journal?.records ?? [],
    capsules: [
      ...read.flatMap(({ name, stored }) =>
        typeof stored === 'string' ? [] : { store, name, capsule: stored.capsule },
      ),
      ...shared.filter(({ capsule }) => store.hash(capsule.session.session_id) === hash),
    ],
    damagedCapsules: read.filter(({ stored }) => stored === 'damaged').map(({ name }) => name),
    hasNewerRecords: Boolean(journal?.newer) || read.some(({ stored }) => stored === 'newer'),
  };
}

/** The store, and each linked worktree's `.harnery/`, which holds its shared copies. */
export function allStores({ root, worktree, store }: Project): Store[] {
  const worktrees = new Set([worktree, ...worktreesOfStore(root)].filter((directory) => directory !== root));
  return [store, ...[...worktrees].map((directory) => new Store(directory))];
}

export function sharedNames(store: Store): string[] {
  return namesIn(store, LAYOUT.shared).map((file) => `${LAYOUT.shared}/${file}`);
}

/** Every shared copy as it is on disk, however many there are. */
export function sharedCopies(store: Store): CapsuleFile[] {
  return sharedNames(store).flatMap((name) => {
    const { record } = readRecord(store, name, CapsuleSchema);
    return record ? [{ store, name, capsule: record }] : [];
  });
}
