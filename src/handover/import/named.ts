import { statSync } from 'node:fs';
import path from 'node:path';
import { jsonLines } from '#adapters/transcripts/lines';
import { HarnError } from '#base/errors';
import type { Project } from '#base/project/project';
import { quoteName } from '#base/text/quote';
import { sessionsStartingWith } from '#session/resolve';
import { Reading } from '#session/transcript/reading';
import { findNative, type NativeSession, type ReadableHost, readableHosts, type Warn } from './find.ts';

const MAX_NAMED = 10;
/** A host shows itself within this many records. */
const FIRST_RECORDS = 50;

/** The project's native session with this id, or with an id that starts so. One that was forgotten counts. */
export async function sessionWithId(
  project: Project,
  id: string,
  warn: Warn,
): Promise<NativeSession | undefined> {
  const sessions = await findNative(project, warn);
  const ids = sessionsStartingWith(
    sessions.map(({ sessionId }) => sessionId),
    id,
  );
  const matches = sessions.filter(({ sessionId }) => ids.includes(sessionId));
  if (ids.length <= 1) return matches[0];
  const rows = matches.slice(0, MAX_NAMED).map(({ sessionId }) => `  ${quoteName(sessionId)}`);
  throw new HarnError(
    'ambiguous_session',
    [`${matches.length} sessions have an id that starts so. Give more of it:`, ...rows].join('\n'),
  );
}

/** The session that a file is a transcript of, whichever host wrote it. */
export async function sessionInFile(given: string): Promise<NativeSession> {
  const named = path.resolve(given);
  if (!statSync(named).isFile())
    throw new HarnError('not_a_file', `${quoteName(given)} is not a regular file. Name a transcript.`);
  const hosts = await readableHosts();
  const host = hosts.find((each) => wroteFile(each, named));
  if (!host) {
    const labels = hosts.map(({ adapter }) => adapter.label).join(', ');
    throw new HarnError(
      'unknown_transcript_format',
      `${quoteName(given)} is not a transcript that this harn understands. It reads those of ${labels}, as the hosts write them: JSON in UTF-8.`,
    );
  }
  const file = host.reader.latestFile?.(named) ?? named;
  let records = 0;
  const reading: Reading = new Reading(
    { ...host, file },
    () => !reading.about.sessionId && ++records < FIRST_RECORDS,
  );
  for (const _ of reading.eventsIn(file, 0));
  const sessionId = reading.about.sessionId ?? path.parse(file).name;
  return { ...host, sessionId, file, modifiedAt: statSync(file).mtimeMs };
}

function wroteFile({ reader }: ReadableHost, file: string): boolean {
  let records = 0;
  for (const record of (reader.records ?? jsonLines)(file, { offset: 0 })) {
    if (reader.recognises(record)) return true;
    if (++records >= FIRST_RECORDS) break;
  }
  return false;
}
