import { HarnError } from '#base/errors';
import type { Project } from '#base/project/project';
import { sessionFilesByHash } from '#base/store/layout';
import { quoteName } from '#base/text/quote';
import { isTracked } from '#checkout/tracked';
import type { Instance } from '#session/instance';
import { openJournal } from '#session/journal/journal';
import { instanceState } from '#session/journal/state';
import { eventsNewestFirst } from '#tasks/ledger/ledger';
import { localCheckpoints } from './list.ts';
import { describeProblem, latestCapsule, readCapsule, type StoredCapsule } from './read.ts';
import { asFromRepository, readSharedCapsules } from './shared.ts';

/** A checkpoint of any session, by its id or a unique prefix of it, in any letter case. */
export async function findCapsule(project: Project, reference: string): Promise<StoredCapsule> {
  const prefix = reference.trim().toUpperCase();
  const matches = prefix === '' ? [] : await capsulesStartingWith(project, prefix);
  const [only] = matches;
  if (!only) {
    const hint = /^#?[1-9]\d{0,5}$/.test(prefix)
      ? ' Give the id, not the number: each session counts from 1.'
      : '';
    throw new HarnError(
      'unknown_checkpoint',
      `No checkpoint has the id ${quoteName(reference)}.${hint} \`harn checkpoint list\` shows them.`,
    );
  }
  if (matches.length > 1) {
    const ids = matches.slice(0, 5).map(({ capsule }) => `  ${capsule.capsule_id}`);
    const heading = `${matches.length} checkpoints start with ${prefix}. Give more of the id:`;
    throw new HarnError('ambiguous_checkpoint', [heading, ...ids].join('\n'));
  }
  return only;
}

/** For someone who asked for it, so having none is an error. `problem` is about a later one that was passed over. */
export function findLatestCapsule(
  { store }: Project,
  instance: Instance,
): { stored: StoredCapsule; problem: string | undefined } {
  const { checkpoint } = instanceState(openJournal(store, instance.sessionId).state, instance.agentId);
  const { stored, problem } = latestCapsule(store, instance, checkpoint?.generation);
  if (stored) return { stored, problem };
  const advice =
    '`harn checkpoint create` makes one, and `harn checkpoint list` shows those of other sessions.';
  throw new HarnError(
    'no_checkpoint',
    `Session ${quoteName(instance.sessionId)} has no checkpoint${problem ? ` to show: ${problem}` : ''}. ${advice}`,
  );
}

/** Call before a capsule's content goes to an agent: a private folder that Git tracks came with the repository. */
export async function vetted(project: Project, stored: StoredCapsule): Promise<StoredCapsule> {
  return stored.files && (await isTracked(project, [stored.files.directory]))
    ? asFromRepository(stored)
    : stored;
}

async function capsulesStartingWith(project: Project, prefix: string): Promise<StoredCapsule[]> {
  const { store } = project;
  const matches = ({ capsule }: StoredCapsule): boolean => capsule.capsule_id.startsWith(prefix);
  const found = new Map(
    readSharedCapsules(project)
      .filter(matches)
      .map((stored) => [stored.capsule.capsule_id, stored]),
  );
  let unreadable: string | undefined;
  for (const event of eventsNewestFirst(store, prefix)) {
    if (event?.type !== 'checkpoint.created' || !event.id.startsWith(prefix)) continue;
    const stored = readCapsule(store, sessionFilesByHash(store, event.session_hash), event.generation);
    if (typeof stored !== 'string') {
      if (stored.capsule.capsule_id === event.id) found.set(event.id, stored);
    } else if (stored !== 'missing') {
      unreadable = describeProblem(event.generation, stored);
    }
  }
  if (found.size > 0) return [...found.values()];
  if (unreadable) throw new HarnError('unreadable_checkpoint', `Cannot open ${prefix}: ${unreadable}.`);
  return [...localCheckpoints(store, {})].filter(matches);
}
