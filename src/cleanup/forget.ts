import { errorCode, HarnError } from '#base/errors';
import type { Project } from '#base/project/project';
import { LAYOUT } from '#base/store/layout';
import type { Store } from '#base/store/store';
import { quoteName } from '#base/text/quote';
import { retireGeneration } from '#capsule/retired';
import { isLive, listHeartbeats, readHeartbeat } from '#session/heartbeat';
import { noteErasure, removeWitness } from '#session/loss';
import { recordedStartingWith } from '#session/resolve';
import { readEvents } from '#tasks/ledger/ledger';
import { disinherit, findHeirs, legacyOf } from './heirs.ts';
import { allStores, type Holdings, readHoldings, sharedCopies, sharedNames } from './holdings.ts';
import { namesIn, type StoreEntry, walk } from './items.ts';
import { generationsOf } from './session-items.ts';
import { trimStreamIndex } from './stream-indexes.ts';
import { sessionHashes } from './survey.ts';
import { forgetSweep } from './sweep.ts';

export interface ForgottenSession {
  session_id: string;
  checkpoints: number;
  shared_copies: number;
  /** Other sessions from whose records its work was taken out. */
  heirs: number;
  /** Its hooks will record whatever it does next. */
  live: boolean;
  /** Folders that may hold copies, but which a newer harn wrote. */
  unchecked: string[];
}

export interface ForgottenStore {
  erased: string[];
  sessions: number;
  live: boolean;
}

const MAX_ERASE_TRIES = 5;

/** Erases a session's records, its shared copies in every worktree, and what other sessions inherited from it. */
export async function forgetSession(project: Project, sessionId: string): Promise<ForgottenSession> {
  const { store } = project;
  const hash = store.hash(sessionId);
  const stores = allStores(project);
  const shared = stores.flatMap(sharedCopies);
  const hashes = new Set([
    ...sessionHashes(store),
    ...shared.map(({ capsule }) => store.hash(capsule.session.session_id)),
  ]);
  const source = readHoldings(store, hash, shared);
  const others = [...hashes]
    .filter((other) => other !== hash)
    .map((other) => lightened(readHoldings(store, other, shared)));
  const logged = readEvents(store).flatMap((event) =>
    event.type === 'checkpoint.created' && event.session_hash === hash ? event.id : [],
  );
  const legacy = legacyOf(source, sessionId, logged, others);
  const beat = readHeartbeat(store, sessionId);
  const live = beat !== undefined && isLive(project, beat);

  // The copies go first: if this is interrupted, the session is still there to be forgotten again.
  let heirs = 0;
  for (const heir of findHeirs(legacy, others)) heirs += Number(await disinherit(store, heir, legacy));
  if (heirs === 0 && !hashes.has(hash)) {
    const wholeIds = recordedStartingWith(project, sessionId).map(quoteName);
    const advice =
      wholeIds.length > 0
        ? `Erasing takes the whole id: ${wholeIds.join(' or ')}`
        : '`harn sessions --all --json` shows session ids.';
    throw new HarnError(
      'unknown_session',
      `No session ${quoteName(sessionId)} is recorded here, so nothing was erased. ${advice}`,
    );
  }
  const sharedFiles = new Set(
    shared.filter((copy) => source.capsules.includes(copy)).map(({ name }) => name),
  );
  const shared_copies = stores.reduce(
    (sum, each) => sum + removeShared(each, sharedFiles, legacy.capsuleIds),
    0,
  );
  const checkpoints = namesIn(store, source.files.capsules).filter((name) => name.endsWith('.json')).length;
  retireGeneration(store, source.files, generationsOf(store, source.files).at(-1) ?? 0);
  // Without this, the next `resume` would import it again from its host's transcript.
  store.touch(source.files.forgotten);
  erase(store, source.files.directory);
  if (!live) removeWitness(project, sessionId);
  store.remove(source.files.heartbeat);
  for (const name of namesIn(store, LAYOUT.streams))
    await trimStreamIndex(store, `${LAYOUT.streams}/${name}`);
  forgetSweep(store);
  const unchecked = others
    .filter((other) => other.hasNewerRecords)
    .map(({ files }) => store.path(files.directory));
  return { session_id: sessionId, checkpoints, shared_copies, heirs, live, unchecked };
}

/** The folders that `forgetEverything` would erase. */
export function existingStores(project: Project): Store[] {
  return allStores(project).filter((store) => store.exists());
}

/** Erases the whole store: sessions, tasks, pins, logs, and the shared copies in every worktree. */
export function forgetEverything(project: Project): ForgottenStore {
  const stores = existingStores(project);
  const sessions = [...sessionHashes(project.store)].length;
  // A planted link in that place must not stop the erasing.
  const hasHeartbeats = namesIn(project.store, LAYOUT.heartbeats).length > 0;
  const live = hasHeartbeats && listHeartbeats(project.store).some((beat) => isLive(project, beat));
  for (const store of stores) erase(store);
  // A session that goes on must be told that its record is gone.
  if (!live) removeWitness(project);
  noteErasure(project);
  return { erased: stores.map(({ directory }) => directory), sessions, live };
}

/** A live session's hooks refill a folder while it is emptied. What they add after the first pass is new work. */
function erase(store: Store, name = '.'): void {
  const started = Date.now();
  const isOld = ({ stats }: StoreEntry): boolean => stats.isFile() && stats.birthtimeMs < started;
  for (let tries = 1; ; tries++) {
    try {
      return void store.remove(name);
    } catch (error) {
      if (errorCode(error) !== 'ENOTEMPTY') throw error;
      if (tries < MAX_ERASE_TRIES) continue;
      for (const old of walk(store, name).filter(isOld)) store.remove(old.name);
      return;
    }
  }
}

/** A copy that is torn or half written is known by its name, which starts with the checkpoint's id. */
function removeShared(store: Store, readable: Set<string>, capsuleIds: Set<string>): number {
  const idOf = (name: string): string => /\/([^.]*)/.exec(name)?.[1] ?? '';
  return sharedNames(store).filter(
    (name) => (readable.has(name) || capsuleIds.has(idOf(name))) && store.remove(name),
  ).length;
}

/** Only an heir's journal is needed again, and all of them together could fill memory. */
function lightened(holdings: Holdings): Holdings {
  return holdings.entries.some(({ type }) => type === 'inherited') ? holdings : { ...holdings, entries: [] };
}
