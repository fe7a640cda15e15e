import { statSync } from 'node:fs';
import type { Earlier, TranscriptEvent } from '#adapters/transcripts/contract';
import type { Project } from '#base/project/project';
import { earlierStreams } from '#checkout/lineage';
import type { PieceOfWork } from '#recovery/work/piece';
import { asTitle, summarize } from '#recovery/work/summary';
import { currentWork } from '#session/journal/current-work';
import type { Entry } from '#session/journal/entries';
import { applyEntry } from '#session/journal/fold';
import { initialSessionState } from '#session/journal/state';
import { entriesFor } from '#session/record/record';
import { isRequest } from '#session/transcript/gather';
import { Places, worktreeAt } from '#session/transcript/places';
import { Reading, type Transcript } from '#session/transcript/reading';
import type { NativeSession } from './find.ts';
import { handedOverBy } from './handed-over.ts';
import { importSession } from './import.ts';
import { streamAtEnd } from './standing.ts';
import { withoutRequests } from './unreadable.ts';

/** Work that only its host has a record of. */
export interface NativeWork extends PieceOfWork {
  native: NativeSession;
}

const END_BYTES = 128 * 1024;
/** A first prompt with pictures in it can be this long. */
const MAX_HEAD_BYTES = 16 * 1024 * 1024;

/**
 * What a list needs to know of a session, from its two ends if it is long. Undefined if it is another project's or
 * was never used. `stream` is the one that it is seen from.
 */
export async function glanceAt(
  project: Project,
  session: NativeSession,
  transcript: Transcript,
  stream: string,
): Promise<NativeWork | undefined> {
  const { reading, events, isWhole } = bothEnds(transcript);
  const { about } = reading;
  if (about.cwd && !worktreeAt(project, about.cwd)) return undefined;
  const hasRequest = events.some(isRequest);
  if (!hasRequest && about.isUnused) return undefined;
  if (!hasRequest && isWhole) throw withoutRequests(session, about);

  const places = new Places(project, about);
  const state = initialSessionState();
  const withdrawn = new Set<string | undefined>(
    events.flatMap(({ detail }) => (detail.type === 'withdrawn' && !detail.text ? detail.turnIds : [])),
  );
  let endedAt = session.modifiedAt;
  for (const read of events) {
    endedAt = read.time ?? endedAt;
    if (withdrawn.has(read.turnId)) continue;
    const handoff = await handedOverBy(project, read);
    if (handoff) applyEntry(state, handoff.entry);
    for (const entry of await listedEntries(places, read, endedAt)) applyEntry(state, entry);
  }
  const summary = summarize(currentWork(state.main, []));
  const replies = events.flatMap(({ detail, turnId }) =>
    detail.type === 'reply' && !withdrawn.has(turnId) ? (detail.text ?? []) : [],
  );
  const { worktree } = places;
  const own = await streamAtEnd(project, { worktree, endedAt, branch: about.branch });
  return {
    ...unread(project, session),
    ...summary,
    ...{ stream: own, worktree, workedAt: new Date(endedAt).toISOString(), order: endedAt, isUnread: false },
    // A session whose prompts or middle were not read is not known to be trivial.
    isTrivial: summary.isTrivial && isWhole && project.settings.privacy.record_prompts,
    hasMoreFiles: !isWhole,
    content: () => [summary.content(), ...replies].join('\n'),
    isHere: worktree === project.worktree && (own === stream || leadsTo(project, own, stream, endedAt)),
  };
}

/** A session as its host lists it. */
export function unread(project: Project, session: NativeSession): NativeWork {
  const { sessionId, adapter, title, cwd, modifiedAt } = session;
  const worktree = cwd && worktreeAt(project, cwd);
  return {
    ...{ sessionId, adapterId: adapter.id, native: session, worktree, stream: undefined, files: [] },
    title:
      title && project.settings.privacy.record_prompts ? asTitle(project.privacy.redact(title)) : undefined,
    ...{
      workedAt: new Date(modifiedAt).toISOString(),
      order: modifiedAt,
      ending: 'finished',
      isUnread: true,
    },
    ...{ isLive: false, isTrivial: false, isContinued: false, isHere: worktree === project.worktree },
    ...{ project, checkpoint: undefined, isUnsaved: true, fromRepository: false },
    ...{ hasTraces: false, hasMoreFiles: true, content: () => '' },
    importNow: async (warn) => (await importSession(project, session, { warn })).checkpoint,
  };
}

function bothEnds(transcript: Transcript): { reading: Reading; events: TranscriptEvent[]; isWhole: boolean } {
  const { file, reader } = transcript;
  const { size } = statSync(file);
  const events: TranscriptEvent[] = [];
  let [read, allowance] = [0, 0];
  const reading = new Reading(transcript, (bytes) => {
    read += bytes;
    return read < allowance || (read < MAX_HEAD_BYTES && !events.some(isRequest));
  });
  const take = (from: string, offset: number, bytes: number, endsAt?: Earlier['endsAt']): void => {
    [read, allowance] = [0, bytes];
    for (const event of reading.eventsIn(from, offset, endsAt)) events.push(event);
  };
  const [earliest] = reader.history?.(file) ?? [];
  if (earliest) take(earliest.file, 0, END_BYTES, earliest.endsAt);
  // Only a file of lines can be entered in the middle.
  take(file, 0, reader.records ? Number.POSITIVE_INFINITY : END_BYTES);
  const tail = size - read > 2 * END_BYTES && !reader.records ? size - END_BYTES : read;
  const isWhole = tail === read && !earliest;
  if (tail < size && !reader.records) take(file, tail, Number.POSITIVE_INFINITY);
  return { reading, events: events.concat(reading.finish()), isWhole };
}

/** Commands and the agent's words are left out: they take most of the time, and a list shows none. */
async function listedEntries(places: Places, read: TranscriptEvent, time: number): Promise<Entry[]> {
  const { detail } = read;
  const isCommand = detail.type === 'tool' && detail.action?.type === 'command';
  if (isCommand || detail.type === 'actions' || detail.type === 'subagent_report') return [];
  const { project, event } = places.settle(
    detail.type === 'reply' ? { ...read, detail: { type: 'reply' } } : read,
  );
  return entriesFor(project, event, { at: new Date(time).toISOString(), modifiedAt: () => null });
}

function leadsTo(project: Project, earlier: string, stream: string, time: number): boolean {
  return earlierStreams(project, stream).some((each) => each.stream === earlier && time <= each.until);
}
