import { errorCode } from '#base/errors';
import type { Project } from '#base/project/project';
import { LAYOUT } from '#base/store/layout';
import { currentStream } from '#checkout/stream';
import {
  callers,
  findNative,
  isForgotten,
  isUnrecorded,
  type NativeSession,
  withTranscript,
} from './find.ts';
import { glanceAt, type NativeWork, unread } from './glance.ts';

export interface NativeSearch {
  limit?: number;
  /** Only what has changed since this time. */
  since?: number;
  /** Leaves out the session whose agent runs this command. */
  withoutCaller?: boolean;
}

/** An export starts the host, which takes a second or so. The rest are listed as the host lists them. */
const MAX_EXPORTS = 3;

/** The project's work that only its hosts have a record of, latest first. It writes nothing. */
export async function nativeWork(
  project: Project,
  { limit = Number.POSITIVE_INFINITY, since, withoutCaller }: NativeSearch,
): Promise<{ pieces: NativeWork[]; omitted: number; problems: Error[] }> {
  const problems = new Map<string, Error>();
  const found = await findNative(project, (problem) => problems.set(problem, new Error(problem)), since);
  const excluded = withoutCaller ? callers(project, found) : new Set();
  // Asking the store about each of thousands of sessions would take longer than all the rest.
  const known = new Set([LAYOUT.sessions, LAYOUT.forgotten].flatMap((folder) => project.store.list(folder)));
  const isNew = (session: NativeSession): boolean =>
    !known.has(project.store.hash(session.sessionId)) ||
    (isUnrecorded(project, session) && !isForgotten(project, session));
  const sessions = found.filter((session) => !excluded.has(session.sessionId) && isNew(session));
  if (sessions.length === 0) return { pieces: [], omitted: 0, problems: [...problems.values()] };
  const stream = await currentStream(project);
  const glance = (session: NativeSession): Promise<NativeWork | undefined> =>
    withTranscript(session, (transcript) => glanceAt(project, session, transcript, stream)).catch(
      (error: Error) => {
        // A host that has changed its format has done so for every session.
        const kind = `${session.adapter.id} ${errorCode(error)}`;
        if (!problems.has(kind)) problems.set(kind, error);
        return undefined;
      },
    );
  const exporting = sessions.slice(0, limit).filter(({ file }) => file === undefined);
  const exported = new Map(exporting.slice(0, MAX_EXPORTS).map((session) => [session, glance(session)]));

  const pieces: NativeWork[] = [];
  let looked = 0;
  for (const session of sessions) {
    if (pieces.length >= limit) break;
    looked++;
    const isUnread = session.file === undefined && !exported.has(session);
    const piece = isUnread ? unread(project, session) : await (exported.get(session) ?? glance(session));
    if (piece) pieces.push(piece);
  }
  return { pieces, omitted: sessions.length - looked, problems: [...problems.values()] };
}
