import { existsSync } from 'node:fs';
import { errorCode, errorMessage, HarnError, isHarnError } from '#base/errors';
import type { Project } from '#base/project/project';
import { quoteName } from '#base/text/quote';
import { rankWork } from '#recovery/work/rank';
import { callers, findNative, isForgotten, type NativeSession, type Warn } from './find.ts';
import { type Imported, importSession } from './import.ts';
import { nativeWork } from './list.ts';
import { sessionInFile, sessionWithId } from './named.ts';

export interface ImportRequest {
  /** A session's id or a file. */
  name?: string;
  all?: boolean;
  warn: Warn;
}

const CANDIDATES = 20;
/** What `--all` passes over without a word. */
const NOT_WORK = ['empty_transcript', 'other_project'];

/** What `harn import` does. `failed` counts the sessions that `--all` could not read. */
export async function importOnRequest(
  project: Project,
  request: ImportRequest,
): Promise<{ imported: Imported[]; failed: number }> {
  const { name, all, warn } = request;
  if (all) return importAll(project, warn);
  const isNamedFile = name !== undefined && existsSync(name);
  const session = isNamedFile
    ? await sessionInFile(name)
    : await (name === undefined ? likeliest(project, warn) : named(project, name, warn));
  return { imported: [await importSession(project, session, { isNamedFile, warn })], failed: 0 };
}

async function named(project: Project, name: string, warn: Warn): Promise<NativeSession> {
  const session = await sessionWithId(project, name, warn);
  if (session) return session;
  throw new HarnError(
    'unknown_session',
    `${quoteName(name)} is neither a file nor the id of a session that a host has for this project. \`harn sessions\` lists them.`,
  );
}

/** Of those with no record, else the latest, which may lack a part. */
async function likeliest(project: Project, warn: Warn): Promise<NativeSession> {
  const { pieces, problems } = await nativeWork(project, { limit: CANDIDATES, withoutCaller: true });
  if (problems[0] && pieces.length === 0) throw problems[0];
  for (const { message } of problems) warn(message);
  const session = rankWork(pieces)[0]?.native ?? (await importable(project, warn))[0];
  if (session) return session;
  throw noSessions();
}

async function importAll(project: Project, warn: Warn): ReturnType<typeof importOnRequest> {
  const imported: Imported[] = [];
  let failed = 0;
  // Oldest first, so that each supersedes the one before it.
  for (const session of (await importable(project, warn)).reverse()) {
    try {
      imported.push(await importSession(project, session, { warn }));
    } catch (error) {
      if (NOT_WORK.includes(errorCode(error) ?? '')) continue;
      if (!isHarnError(error) && errorCode(error) === undefined) throw error;
      warn(errorMessage(error));
      failed++;
    }
  }
  if (imported.length + failed === 0) throw noSessions();
  return { imported, failed };
}

async function importable(project: Project, warn: Warn): Promise<NativeSession[]> {
  const sessions = await findNative(project, warn);
  const own = callers(project, sessions);
  return sessions.filter((session) => !own.has(session.sessionId) && !isForgotten(project, session));
}

function noSessions(): HarnError {
  return new HarnError(
    'no_sessions',
    'No host has a session of this project to import. `harn import FILE` takes a transcript from anywhere, and one that you erased comes back only by name.',
  );
}
