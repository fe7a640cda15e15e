import { errorCode } from '#base/errors';
import type { Project } from '#base/project/project';
import { sessionFiles } from '#base/store/layout';
import type { StoredCapsule } from '#capsule/read';
import { currentStream } from '#checkout/stream';
import { chooseSession, isGuessed, rankedWork } from '#recovery/work/choose';
import type { PieceOfWork } from '#recovery/work/piece';
import { bestRecorded, contenders, rankWork } from '#recovery/work/rank';
import { openJournal } from '#session/journal/journal';
import type { SessionChoice } from '#session/resolve';
import { readNote } from '#session/transcript/note';
import { isUnrecorded, type Warn } from './find.ts';
import { glanceAt, unread } from './glance.ts';
import { nativeWork } from './list.ts';
import { sessionWithId } from './named.ts';

const MAX_CANDIDATES = 20;

/** The recorded work here, and what the hosts alone have of the time since. A transcript replaces a record that it has outgrown. */
export async function withNativeHere(
  project: Project,
  recorded: PieceOfWork[],
  warn: Warn,
): Promise<PieceOfWork[]> {
  const { store } = project;
  const best = bestRecorded(recorded);
  // The times inside a transcript may be ahead of the file's own.
  const imported = best && readNote(store, sessionFiles(store, best.sessionId)).imported;
  const since = best && Math.min(Date.parse(best.workedAt), imported ?? Date.now());
  const search = { limit: MAX_CANDIDATES, since, withoutCaller: true };
  const { pieces, problems } = await nativeWork(project, search);
  const here = pieces.filter(({ isHere }) => isHere);
  const unknownFormat = problems.find((problem) => errorCode(problem) === 'unknown_transcript_format');
  if (unknownFormat && recorded.length + here.length === 0) throw unknownFormat;
  for (const { message } of problems) warn(message);
  const ids = new Set(here.map(({ sessionId }) => sessionId));
  return contenders([...recorded.filter(({ sessionId }) => !ids.has(sessionId)), ...here]);
}

/** The session with this id, or an id that starts so, if its host has work that harn has not. */
export async function nativeWithId(
  project: Project,
  id: string,
  warn: Warn,
): Promise<PieceOfWork | undefined> {
  const session = await sessionWithId(project, id, warn);
  if (!session || !isUnrecorded(project, session)) return undefined;
  const { file } = session;
  // A session with no file is left unread, so that only the import exports it. The import also explains an empty one.
  const seen = file && (await glanceAt(project, session, { ...session, file }, await currentStream(project)));
  return seen || unread(project, session);
}

/** The imported work that a handoff means, unless there is a better record. */
export async function importForHandoff(
  project: Project,
  choice: SessionChoice,
  warn: Warn,
): Promise<{ work: PieceOfWork; checkpoint: StoredCapsule } | undefined> {
  const work = await (choice.session === undefined
    ? meant(project, warn)
    : nativeWithId(project, choice.session, warn));
  const checkpoint = work && ((await work.importNow?.(warn)) ?? work.checkpoint);
  return checkpoint && { work, checkpoint };
}

async function meant(project: Project, warn: Warn): Promise<PieceOfWork | undefined> {
  const { store } = project;
  const { instance } = await chooseSession(project, {});
  const filesOf = (sessionId: string): ReturnType<typeof sessionFiles> => sessionFiles(store, sessionId);
  const isAgent = !isGuessed(instance);
  if (
    isAgent &&
    (store.stat(filesOf(instance.sessionId).wiring) ||
      openJournal(store, instance.sessionId).state.main.revision > 0)
  )
    return undefined;
  const [best] = rankWork(await withNativeHere(project, await rankedWork(project, {}), warn));
  // An agent with no record gets the same answer when it asks again.
  const wasImported = isAgent && best && readNote(store, filesOf(best.sessionId)).imported !== undefined;
  return best?.importNow || wasImported ? best : undefined;
}
