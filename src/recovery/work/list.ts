import { projectsAbove } from '#base/project/above';
import { pathWithin } from '#base/project/locate';
import { openProject, type Project } from '#base/project/project';
import { type SessionFiles, sessionFiles, sessionFilesByHash } from '#base/store/layout';
import type { Store } from '#base/store/store';
import { listGenerations, type OnUnreadable, readIfThere, type StoredCapsule } from '#capsule/read';
import { workWithReport } from '#capsule/schema';
import { readSharedCapsules } from '#capsule/shared';
import { recentCheckpoints } from '#capsule/stream-index';
import { currentStream } from '#checkout/stream';
import { sessionFolders } from '#session/folders';
import { listHeartbeats, readHeartbeat } from '#session/heartbeat';
import { openJournalAt } from '#session/journal/journal';
import { type PieceOfWork, Viewpoint } from './piece.ts';
import { latestFirst } from './rank.ts';
import { isUnfinished, summarize } from './summary.ts';

export interface Search {
  /** A stream that was named. Work is not followed to it from others. */
  stream?: string;
  /** For a hook, which must not rebuild an index that is merely missing. */
  isQuick?: boolean;
  onUnreadable?: OnUnreadable;
}

const MAX_PER_STREAM = 20;
/** So many count as one, so that a run of stray questions does not bury the work before them. */
const TRIVIAL_PER_PLACE = 10;

/** The work that belongs here, latest first. It is found through indexes, so its cost does not grow with the store. */
export async function workHere(project: Project, search: Search = {}): Promise<PieceOfWork[]> {
  const { store } = project;
  const { isQuick, onUnreadable } = search;
  const stream = await currentStream(project, search.stream);
  const from = new Viewpoint(project, stream, { follow: !search.stream });
  const checkpoints: StoredCapsule[] = [];
  const streams = new Set([stream, ...from.earlier.map((earlier) => earlier.stream)]);
  for (const each of streams) {
    const thorough = !isQuick && each === stream;
    let places = MAX_PER_STREAM * TRIVIAL_PER_PLACE;
    const isEnough = ({ capsule }: StoredCapsule): boolean => {
      places -= summarize(workWithReport(capsule)).isTrivial ? 1 : TRIVIAL_PER_PLACE;
      return places <= 0;
    };
    checkpoints.push(...(await recentCheckpoints(project, each, { thorough, isEnough, onUnreadable })));
  }
  const departed = [...from.departed].slice(-MAX_PER_STREAM).map((hash) => sessionFilesByHash(store, hash));
  const sessions = new Set([
    ...listHeartbeats(store).flatMap((beat) => (streams.has(beat.stream ?? stream) ? beat.session_id : [])),
    ...departed.flatMap((files) => sessionIdIn(store, files) ?? []),
  ]);
  const pieces = await Promise.all([
    ...checkpoints.map((stored) => {
      const { session, generation } = stored.capsule;
      const isLatest = stored.files !== undefined && listGenerations(store, stored.files)[0] === generation;
      // A person's checkpoints on two streams are two pieces of work; an agent takes its work along.
      if (!stored.files || session.adapter === null || search.stream)
        return from.ofCheckpoint(stored, { isLatest });
      if (sessions.has(session.session_id)) return undefined;
      const isAllOfIt = isLatest && !readHeartbeat(store, session.session_id);
      return isAllOfIt ? from.ofCheckpoint(stored, { isLatest }) : from.ofSession(session.session_id);
    }),
    ...[...sessions].map((sessionId) => from.ofSession(sessionId)),
  ]);
  const fromAbove = search.stream ? [] : await workFromAbove(project, search);
  return oncePerSession([...pieces.filter((piece) => piece?.isHere), ...fromAbove]);
}

/** The project's work on every stream and worktree, latest first. `omitted` counts the sessions past `limit`. */
export async function allWork(
  project: Project,
  limit = Number.POSITIVE_INFINITY,
): Promise<{ pieces: PieceOfWork[]; omitted: number }> {
  const { store } = project;
  const from = new Viewpoint(project, await currentStream(project));
  const pieces: (PieceOfWork | undefined)[] = await workHere(project);
  const known = new Set(
    pieces.map(
      (piece) => piece?.adapterId && !piece.fromRepository && sessionFiles(store, piece.sessionId).directory,
    ),
  );
  const unread = sessionFolders(store).filter(({ directory }) => !known.has(directory));
  for (let found = 0; found < limit; ) {
    const files = unread.shift();
    if (!files) break;
    const sessionId = sessionIdIn(store, files);
    const piece = sessionId === undefined ? undefined : await from.ofSession(sessionId);
    pieces.push(piece);
    if (piece) found++;
  }
  for (const shared of readSharedCapsules(project)) pieces.push(await from.ofCheckpoint(shared));
  const listed = oncePerSession(pieces);
  const shown = listed.filter((piece, index) => index < limit || (piece.isHere && isUnfinished(piece)));
  // A session that did nothing has a folder too, and no checkpoint.
  const unlisted = unread.filter((files) => listGenerations(store, files).length > 0);
  return { pieces: shown, omitted: unlisted.length + listed.length - shown.length };
}

/** The folder of several repositories around this one, if a host was started there. */
export async function projectAbove(project: Project): Promise<Project | undefined> {
  const folder = projectsAbove(project).find(({ gitDirectory }) => !gitDirectory);
  return folder && project.gitDirectory
    ? openProject(folder, { subprocessMs: project.subprocessMs })
    : undefined;
}

async function workFromAbove(project: Project, search: Search): Promise<PieceOfWork[]> {
  const above = await projectAbove(project);
  if (!above) return [];
  const prefix = `${pathWithin(above.worktree, project.worktree)}/`;
  return (await workHere(above, search)).filter(({ files }) => files.some((file) => file.startsWith(prefix)));
}

function sessionIdIn(store: Store, files: SessionFiles): string | undefined {
  const [generation] = listGenerations(store, files);
  const stored = generation === undefined ? undefined : readIfThere(store, files, generation);
  return stored?.capsule.session.session_id ?? openJournalAt(store, files).state.identity?.session_id;
}

/** A session's own record stands for its shared copies. */
function oncePerSession(pieces: (PieceOfWork | undefined)[]): PieceOfWork[] {
  const bySession = new Map<string, PieceOfWork>();
  const found = pieces.filter((piece) => piece !== undefined);
  for (const piece of found.sort((a, b) => Number(a.fromRepository) - Number(b.fromRepository))) {
    const key = piece.adapterId === null ? `${piece.sessionId} ${piece.stream}` : piece.sessionId;
    const known = bySession.get(key);
    const isLaterCopy =
      piece.fromRepository &&
      (piece.checkpoint?.capsule.created_at ?? '') > (known?.checkpoint?.capsule.created_at ?? '');
    if (!known || isLaterCopy) bySession.set(key, piece);
  }
  return latestFirst([...bySession.values()]);
}
