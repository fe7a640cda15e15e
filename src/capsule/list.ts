import type { Project } from '#base/project/project';
import { HASH_PATTERN } from '#base/store/fields';
import { LAYOUT, sessionFilesByHash } from '#base/store/layout';
import type { Store } from '#base/store/store';
import { eventsNewestFirst } from '#tasks/ledger/ledger';
import { listGenerations, type OnUnreadable, readIfThere, type StoredCapsule } from './read.ts';
import type { Capsule } from './schema.ts';
import { readSharedCapsules } from './shared.ts';

export interface CheckpointFilters {
  /** A task's ULID. */
  taskId?: string;
  stream?: string;
  sessionId?: string;
  limit?: number;
  /** Only the copies in `.harnery/shared/`. */
  sharedOnly?: boolean;
  onUnreadable?: OnUnreadable;
}

/** Newest first, shared ones included, as stored: neither vetted nor corrected. */
export function listCheckpoints(project: Project, filters: CheckpointFilters = {}): StoredCapsule[] {
  const { limit = Number.POSITIVE_INFINITY } = filters;
  const local: StoredCapsule[] = [];
  for (const stored of filters.sharedOnly ? [] : localCheckpoints(project.store, filters)) {
    if (local.push(stored) >= limit) break;
  }
  const ids = new Set(local.map(({ capsule }) => capsule.capsule_id));
  const shared = readSharedCapsules(project).filter(
    ({ capsule }) => !ids.has(capsule.capsule_id) && matches(capsule, filters),
  );
  return newestFirst([...local, ...shared]).slice(0, limit);
}

/**
 * The store's own checkpoints, newest first, each read only when it is asked for. The event log is the index.
 * The folders are searched for what it lacks, once it runs out or shows damage.
 */
export function* localCheckpoints(store: Store, filters: CheckpointFilters): Generator<StoredCapsule> {
  const sessionHash = filters.sessionId === undefined ? undefined : store.hash(filters.sessionId);
  const indexed = new Set<string>();
  const afterDamage: StoredCapsule[] = [];
  let isDamaged = false;
  for (const event of eventsNewestFirst(store)) {
    isDamaged ||= !event;
    if (event?.type !== 'checkpoint.created') continue;
    const { session_hash, generation } = event;
    // A session that was forgotten starts its generations again, so only the newest event for a place counts.
    if (indexed.has(place(session_hash, generation))) continue;
    indexed.add(place(session_hash, generation));
    const isWanted =
      allows(filters.taskId, event.task_id) &&
      allows(filters.stream, event.stream) &&
      allows(sessionHash, session_hash);
    const found = isWanted ? readMatching(store, session_hash, generation, filters) : [];
    if (isDamaged) afterDamage.push(...found);
    else yield* found;
  }
  const hashes = sessionHash ? [sessionHash] : store.list(LAYOUT.sessions);
  const unindexed = hashes
    .filter((hash) => HASH_PATTERN.test(hash))
    .flatMap((hash) =>
      listGenerations(store, sessionFilesByHash(store, hash))
        .filter((generation) => !indexed.has(place(hash, generation)))
        .flatMap((generation) => readMatching(store, hash, generation, filters)),
    );
  yield* newestFirst([...afterDamage, ...unindexed]);
}

/** Empty if it was pruned, cannot be read or does not match. */
function readMatching(
  store: Store,
  sessionHash: string,
  generation: number,
  filters: CheckpointFilters,
): StoredCapsule[] {
  const stored = readIfThere(store, sessionFilesByHash(store, sessionHash), generation, filters.onUnreadable);
  return stored && matches(stored.capsule, filters) ? [stored] : [];
}

function matches({ task, stream, session }: Capsule, filters: CheckpointFilters): boolean {
  return (
    allows(filters.taskId, task?.id) &&
    allows(filters.stream, stream) &&
    allows(filters.sessionId, session.session_id)
  );
}

function allows(wanted: string | undefined, actual: string | undefined): boolean {
  return wanted === undefined || wanted === actual;
}

function place(sessionHash: string, generation: number): string {
  return `${sessionHash}/${generation}`;
}

/** The sort is stable, so checkpoints of one millisecond keep the log's order. */
function newestFirst(list: StoredCapsule[]): StoredCapsule[] {
  return list.sort((a, b) => Date.parse(b.capsule.created_at) - Date.parse(a.capsule.created_at));
}
