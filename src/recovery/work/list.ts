import { locate, worktreesOfStore } from '#base/project/locate';
import type { Project } from '#base/project/project';
import { HASH_PATTERN } from '#base/store/fields';
import { LAYOUT, type SessionFiles, sessionFiles, sessionFilesByHash } from '#base/store/layout';
import type { Store } from '#base/store/store';
import { listGenerations, type OnUnreadable, readIfThere, type StoredCapsule } from '#capsule/read';
import { readSharedCapsules } from '#capsule/shared';
import { recentCheckpoints } from '#capsule/stream-index';
import { currentStream, streamFromFiles } from '#checkout/stream';
import { listHeartbeats } from '#session/heartbeat';
import { openJournalAt } from '#session/journal/journal';
import { type PieceOfWork, Viewpoint } from './piece.ts';
import { latestFirst } from './rank.ts';

export interface Search {
  /** A stream that was named. Work is not followed to it from others. */
  stream?: string;
  /** For a hook, which must not rebuild an index that is merely missing. */
  isQuick?: boolean;
  onUnreadable?: OnUnreadable;
}

/** Enough that a run of stray questions does not bury the work before them. */
const MAX_PER_STREAM = 20;

/** The work that belongs here, latest first. It is found through indexes, so its cost does not grow with the store. */
export async function workHere(project: Project, search: Search = {}): Promise<PieceOfWork[]> {
  const { store } = project;
  const { isQuick, onUnreadable } = search;
  const stream = await currentStream(project, search.stream);
  const from = new Viewpoint(project, stream, { follow: !search.stream });
  const related = [
    ...from.earlier.map((each) => each.stream),
    ...(search.stream ? [] : otherStreams(project)),
  ];
  const checkpoints: StoredCapsule[] = [];
  for (const each of new Set([stream, ...related])) {
    const thorough = !isQuick && each === stream;
    const recent = await recentCheckpoints(project, each, { thorough, limit: MAX_PER_STREAM, onUnreadable });
    const mayBeHere = ({ files }: StoredCapsule): boolean =>
      each === stream ||
      from.earlier.some((earlier) => earlier.stream === each) ||
      (files !== undefined && store.stat(files.marker('left-stream', stream)) !== undefined);
    checkpoints.push(...recent.filter(mayBeHere));
  }

  const beating = new Set(listHeartbeats(store).map(({ session_id }) => session_id));
  const pieces = await Promise.all([
    ...[...beating].map((sessionId) => from.ofSession(sessionId)),
    ...checkpoints.map((stored) => {
      const { session, generation } = stored.capsule;
      // A person's checkpoints on two streams are two pieces of work; an agent takes its work along.
      if (!stored.files || session.adapter === null || search.stream)
        return from.ofCheckpoint(stored, { isLatest: isLatest(store, stored.files, generation) });
      if (beating.has(session.session_id)) return undefined;
      return isLatest(store, stored.files, generation)
        ? from.ofCheckpoint(stored, { isLatest: true })
        : from.ofSession(session.session_id);
    }),
  ]);
  return oncePerSession(pieces.filter((piece) => piece?.isHere));
}

/** The project's work on every stream and worktree, latest first. `omitted` counts the sessions past `limit`. */
export async function allWork(
  project: Project,
  limit = Number.POSITIVE_INFINITY,
): Promise<{ pieces: PieceOfWork[]; omitted: number }> {
  const { store } = project;
  const from = new Viewpoint(project, await currentStream(project));
  const folders = sessionFolders(store);
  const pieces: (PieceOfWork | undefined)[] = await workHere(project);
  let read = 0;
  for (let found = 0; read < folders.length && found < limit; read++) {
    const sessionId = sessionIdIn(store, folders[read]);
    const piece = sessionId === undefined ? undefined : await from.ofSession(sessionId);
    pieces.push(piece);
    if (piece) found++;
  }
  for (const shared of readSharedCapsules(project)) pieces.push(await from.ofCheckpoint(shared));
  const listed = oncePerSession(pieces);
  const shown = new Set(listed.map(({ sessionId }) => sessionFiles(store, sessionId).directory));
  return {
    pieces: listed,
    omitted: folders.slice(read).filter(({ directory }) => !shown.has(directory)).length,
  };
}

/** Every session's folder, most recently written first. */
export function sessionFolders(store: Store): SessionFiles[] {
  return store
    .list(LAYOUT.sessions)
    .filter((name) => HASH_PATTERN.test(name) && store.stat(`${LAYOUT.sessions}/${name}`)?.isDirectory())
    .map((hash) => sessionFilesByHash(store, hash))
    .map((files) => ({ files, time: store.stat(files.journal)?.mtimeMs ?? 0 }))
    .sort((a, b) => b.time - a.time)
    .map(({ files }) => files);
}

function sessionIdIn(store: Store, files: SessionFiles | undefined): string | undefined {
  if (!files) return undefined;
  const [generation] = listGenerations(store, files);
  const stored = generation === undefined ? undefined : readIfThere(store, files, generation);
  return stored?.capsule.session.session_id ?? openJournalAt(store, files).state.identity?.session_id;
}

function isLatest(store: Store, files: SessionFiles | undefined, generation: number): boolean {
  return files !== undefined && listGenerations(store, files)[0] === generation;
}

/** The streams of the project's other worktrees, where a session that started here may have gone. */
function otherStreams(project: Project): string[] {
  return [project.root, ...worktreesOfStore(project.root)]
    .filter((worktree) => worktree !== project.worktree)
    .flatMap((worktree) => streamFromFiles({ ...project, ...locate(worktree) }) ?? []);
}

/** A session's own record stands for its shared copies. */
function oncePerSession(pieces: (PieceOfWork | undefined)[]): PieceOfWork[] {
  const bySession = new Map<string, PieceOfWork>();
  const found = pieces.filter((piece) => piece !== undefined);
  for (const piece of found.sort((a, b) => Number(a.fromRepository) - Number(b.fromRepository))) {
    const key = piece.adapterId === null ? `${piece.sessionId} ${piece.stream}` : piece.sessionId;
    const known = bySession.get(key);
    if (!known || (piece.fromRepository && piece.workedAt > known.workedAt)) bySession.set(key, piece);
  }
  return latestFirst([...bySession.values()]);
}
