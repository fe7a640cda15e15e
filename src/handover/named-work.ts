import { errorCode, HarnError } from '#base/errors';
import type { Project } from '#base/project/project';
import { quoteInline, quoteName } from '#base/text/quote';
import { findCapsule } from '#capsule/find';
import type { StoredCapsule } from '#capsule/read';
import { allWork, projectAbove } from '#recovery/work/list';
import type { PieceOfWork } from '#recovery/work/piece';
import { matchWork } from '#recovery/work/rank';
import { sessionsStartingWith } from '#session/resolve';
import { withNative } from './sessions.ts';

/** A checkpoint, with the project whose store holds it. */
export interface Held {
  project: Project;
  checkpoint: StoredCapsule;
}

/** A checkpoint's number, the start of its id, or of a session's. "2fa" and "404" are words. */
const LOOKS_LIKE_ID = /^(?:|#\d+|\d{1,2}|0[\dA-Z]+|[1-7][\dA-HJKMNP-TV-Z]{3,}|(?=.*\d)[\dA-F]{6}[\dA-F-]*)$/i;

export function looksLikeId(name: string): boolean {
  return LOOKS_LIKE_ID.test(name.trim());
}

/** What an argument of `resume` names: one checkpoint, or the work that matches it, best first. */
export async function findNamed(
  project: Project,
  given: string,
  warn: (problem: string) => void = () => undefined,
): Promise<Held | PieceOfWork[]> {
  const name = given.trim();
  const isId = looksLikeId(name);
  let unknownId: unknown;
  try {
    if (isId) return await findCheckpoint(project, name);
  } catch (error) {
    if (errorCode(error) !== 'unknown_checkpoint') throw error;
    unknownId = error;
  }
  const { pieces } = await allWork(project);
  const ids = sessionsStartingWith(
    pieces.map(({ sessionId }) => sessionId),
    name,
  );
  // Only what looks like an id matches by its start. "session" is a word to search for, even if an id starts with it.
  const withId = pieces.filter(({ sessionId }) => (isId ? ids.includes(sessionId) : sessionId === name));
  if (isId && ids.length > 1) {
    const heading = `${ids.length} sessions start with ${quoteName(name)}. Give more of the id:`;
    throw new HarnError(
      'ambiguous_session',
      [heading, ...ids.slice(0, 5).map((id) => `  ${quoteName(id)}`)].join('\n'),
    );
  }
  const { nativeWithId } = await import('./import/with-native.ts');
  const mayBeNative = isId || /^\S*[\d_]\S*$/.test(name);
  const native = mayBeNative && (await nativeWithId(project, withId[0]?.sessionId ?? name, warn));
  if (native) return [native];
  if (withId.length > 0) return withId.slice(0, 1);
  if (isId) throw unknownId;
  const matches = matchWork((await withNative(project, { pieces, omitted: 0 }, warn)).pieces, name);
  if (matches.length > 0) return matches;
  throw new HarnError(
    'unknown_checkpoint',
    `No work matches ${quoteInline(name)}. \`harn sessions\` lists it all.`,
  );
}

/** By its id or a prefix of it, here or in the folder above. */
export async function findCheckpoint(project: Project, id: string): Promise<Held> {
  try {
    return { project, checkpoint: await findCapsule(project, id) };
  } catch (error) {
    const above = errorCode(error) === 'unknown_checkpoint' && (await projectAbove(project));
    if (!above) throw error;
    return { project: above, checkpoint: await findCapsule(above, id) };
  }
}
