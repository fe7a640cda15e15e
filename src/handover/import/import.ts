import { HarnError } from '#base/errors';
import { type Project, projectAt } from '#base/project/project';
import { sessionFiles } from '#base/store/layout';
import { quoteName } from '#base/text/quote';
import { createCheckpoint } from '#capsule/create';
import { latestCapsule, type StoredCapsule } from '#capsule/read';
import { openSession } from '#capsule/session';
import { markResumed } from '#capsule/stream-index';
import { saveSummary } from '#capsule/summary';
import { isSessionTracked } from '#checkout/tracked';
import { stamped } from '#session/journal/append';
import { openJournal } from '#session/journal/journal';
import { hasUnsavedWork } from '#session/journal/state';
import { completeJournal } from '#session/transcript/complete';
import { Gathered } from '#session/transcript/gather';
import { updateNote } from '#session/transcript/note';
import { worktreeAt } from '#session/transcript/places';
import { type Pace, Reading, type Transcript } from '#session/transcript/reading';
import { type NativeSession, type Warn, withTranscript } from './find.ts';
import { handedOverBy } from './handed-over.ts';
import { pacing } from './pace.ts';
import { streamAtEnd } from './standing.ts';
import { gatherSubagents } from './subagents.ts';
import { withoutRequests } from './unreadable.ts';

export interface Imported {
  session: NativeSession;
  /** How many journal entries were added, completed or removed. */
  changes: number;
  requests: number;
  checkpoint: StoredCapsule;
}

export interface ImportOptions {
  /** The user named its file, so it is this project's wherever it was written, and belongs to the current stream. */
  isNamedFile?: boolean;
  warn: Warn;
}

const UNKNOWN_CHECKOUT = 'the session was imported from its transcript';

/** Records a native session as its hooks would have, and checkpoints it. It reacts to nothing else. */
export function importSession(
  project: Project,
  session: NativeSession,
  options: ImportOptions,
): Promise<Imported> {
  return withTranscript(session, (transcript) => {
    const { pace, done } = pacing(transcript);
    return importTranscript(project, session, transcript, { ...options, pace }).finally(done);
  });
}

async function importTranscript(
  project: Project,
  session: NativeSession,
  transcript: Transcript,
  { isNamedFile, pace, warn }: ImportOptions & { pace: Pace },
): Promise<Imported> {
  const { store, settings } = project;
  const { sessionId, adapter, reader, modifiedAt } = session;
  const reading = new Reading(transcript, pace);
  const { about } = reading;
  const gathered = new Gathered(project, about, modifiedAt);
  const handedOver: StoredCapsule[] = [];
  for (const event of reading.events()) {
    const handoff = await handedOverBy(project, event);
    if (handoff) {
      gathered.addEntries([handoff.entry], event);
      handedOver.push(handoff.checkpoint);
    }
    await gathered.add(event);
  }
  if (!gathered.hasRequest) throw withoutRequests(session, about);
  if (!isNamedFile && about.cwd && !worktreeAt(project, about.cwd))
    throw new HarnError(
      'other_project',
      `Session ${quoteName(sessionId)} was held in ${quoteName(about.cwd)}.`,
    );
  if (await isSessionTracked(project, sessionId))
    throw new HarnError(
      'unsafe_store',
      "This session's records are tracked by Git. Remove them from .harnery/.",
    );

  const { time: endedAt, summary } = gathered;
  const { worktree } = gathered.places;
  await gatherSubagents(gathered, { session, transcript, about }, { pace, warn });

  const instance = { sessionId, adapterId: adapter.id };
  const files = sessionFiles(store, sessionId);
  const identity = { session_id: sessionId, adapter: adapter.id, worktree, model: about.model };
  const startedAt = new Date(gathered.lines[0]?.time ?? endedAt).toISOString();
  store.remove(files.forgotten);
  // A journal that was pruned is first refilled from the checkpoint, with its pins and reports.
  if (store.list(files.capsules).length > 0) await openSession(project, instance);
  const changes = await completeJournal(project, {
    ...{ sessionId, gathered, fork: about.fork, onlyUnseen: false },
    erasedBefore: reader.erasesRewoundTurns ? endedAt : undefined,
    opening: [stamped({}, { type: 'transcript', imported: true, begins: true }, startedAt)],
    closing: [
      stamped({}, { type: 'identity', ...identity }),
      stamped({}, { type: 'transcript', imported: true }),
    ],
  });
  const { length: requests } = gathered.lines.filter(
    ({ startsTurn, turnId }) => startsTurn && !gathered.withdrawnTurns.has(turnId),
  );
  // The lines are let go first, since folding the journal needs the memory.
  gathered.lines = [];
  let checkpoint = latestCapsule(store, instance).stored;
  // An earlier import may have been killed between writing the journal and the checkpoint.
  if (changes > 0 || !checkpoint || hasUnsavedWork(openJournal(store, sessionId).state.main)) {
    const stream = await streamAtEnd(project, {
      worktree,
      endedAt,
      branch: isNamedFile ? undefined : about.branch,
    });
    checkpoint = await createCheckpoint(await projectAt(project, worktree), instance, {
      ...{ reason: 'session_end', author: 'hook', late: true, stream, sensitivity: 'private' },
      skipCheckout: UNKNOWN_CHECKOUT,
    });
    if (summary && settings.privacy.record_prompts && settings.privacy.record_output)
      await saveSummary(project, files, checkpoint.capsule.generation, summary.text, summary.at);
    for (const { capsule } of handedOver) markResumed(store, capsule);
  }
  await updateNote(store, files, { imported: modifiedAt });
  return { session, changes, requests, checkpoint };
}
