import * as v from 'valibot';
import type { Project } from '#base/project/project';
import type { SessionFiles } from '#base/store/layout';
import { readLines, readRecord } from '#base/store/records';
import type { Store } from '#base/store/store';
import { DAY_MS } from '#base/text/format';
import { listGenerations, readCapsule } from '#capsule/read';
import { type Capsule, isOfSubagent } from '#capsule/schema';
import { isHostRunning, isLive, readHeartbeat } from '#session/heartbeat';
import { openJournalAt } from '#session/journal/journal';
import { hasUnsavedWork } from '#session/journal/state';
import { entryAt, type Item, isAbandoned, makeItem, namesIn, walk, withoutTemporary } from './items.ts';

export type CheckpointItem = Item & { capsule?: Capsule };

const TAIL_BYTES = 8192;
/** A hook does not fold a journal longer than this from its start. */
const MAX_QUICK_FOLD_BYTES = 256 * 1024;
const MAX_PASSED_OVER = 20;
const AnyRecord = v.object({});

/** Why nothing of a session may be pruned, if so. */
export function sessionHold(project: Project, files: SessionFiles): 'live' | 'newer' | undefined {
  const { store, settings } = project;
  const beats = readLines(store, files.heartbeat, v.object({ session_id: v.string() }), TAIL_BYTES);
  const sessionId = beats.records.at(-1)?.session_id;
  const beat = sessionId === undefined ? undefined : readHeartbeat(store, sessionId);
  // A host left open overnight is quiet but alive. Process ids are reused, so that excuse expires.
  const isRecent = beat && Date.now() - beat.heardAt < settings.retention.max_age_days * DAY_MS;
  if (beat && (isLive(project, beat) || (isRecent && isHostRunning(beat)))) return 'live';
  return beats.newer + readLines(store, files.journal, AnyRecord, TAIL_BYTES).newer > 0 ? 'newer' : undefined;
}

/** Every generation that has a capsule or a reserved folder, oldest first. */
export function generationsOf(store: Store, files: SessionFiles): number[] {
  const names = [...namesIn(store, files.capsules), ...namesIn(store, files.attachments)];
  const numbers = names.flatMap((name) => /^(\d{6,9})(?:\.json)?$/.exec(name)?.[1] ?? []).map(Number);
  return [...new Set(numbers)].sort((a, b) => a - b);
}

/** The main agent's newest readable checkpoint, or 0 if none is among the newest few. */
export function lastMainGeneration(store: Store, files: SessionFiles): number {
  const isOfMainAgent = (generation: number): boolean => {
    const stored = readCapsule(store, files, generation);
    return typeof stored !== 'string' && !isOfSubagent(stored.capsule);
  };
  return listGenerations(store, files).slice(0, MAX_PASSED_OVER).find(isOfMainAgent) ?? 0;
}

/** One checkpoint with its attachments. */
export function checkpointItems(
  store: Store,
  files: SessionFiles,
  generation: number,
  isLast: boolean,
): CheckpointItem[] {
  const entries = [
    ...entryAt(store, files.capsule(generation)),
    ...walk(store, files.attachment(generation)),
  ];
  const stored = readCapsule(store, files, generation);
  if (stored === 'missing')
    return [{ ...makeItem(entries.every(isAbandoned) ? 'leftover' : 'live', entries), generation }];
  if (stored === 'newer') return [makeItem('newer', entries)];

  const { lasting, temporary } = withoutTemporary(entries);
  const capsule = stored === 'damaged' ? undefined : stored.capsule;
  const isCorrected = store.stat(files.attachment(generation))?.isDirectory()
    ? store.stat(files.attachment(generation, 'corrections.jsonl')) !== undefined
    : false;
  const isWritten = isCorrected || (capsule !== undefined && capsule.author !== 'hook');
  // Nobody can tell who wrote a damaged capsule, so it goes as late as a session's last.
  const kind = isWritten ? 'written' : isLast || !capsule ? 'last_checkpoint' : 'earlier_checkpoint';
  // Copying a store renews its files' times, but not this one.
  const madeAt = Math.min(
    lasting[0]?.stats.mtimeMs ?? 0,
    capsule ? Date.parse(capsule.created_at) : Infinity,
  );
  // The journal relies on the last checkpoint, so the two grow old together.
  const time = Math.max(madeAt, (isLast && store.stat(files.journal)?.mtimeMs) || 0);
  return [{ ...makeItem(kind, lasting), time, generation, capsule }, ...temporary];
}

/** All of a session but its checkpoints: the journal with what is derived from it, the heartbeat, the folders. */
export function journalItems(store: Store, files: SessionFiles, { isHeld = false, quick = false }): Item[] {
  const folders = [files.directory, files.capsules, files.attachments];
  const names = namesIn(store, files.directory).map((name) => `${files.directory}/${name}`);
  const { lasting, temporary } = withoutTemporary([
    ...names.filter((name) => !folders.includes(name)).flatMap((name) => walk(store, name)),
    ...namesIn(store, files.capsules)
      .filter((name) => !/^\d{6,9}\.json$/.test(name))
      .flatMap((name) => walk(store, `${files.capsules}/${name}`)),
  ]);
  const heartbeat = entryAt(store, files.heartbeat);
  const kind = isHeld ? 'journal' : journalKind(store, files, quick);
  // A dead session's heartbeat is what tells the next session to checkpoint its unsaved work.
  const needsHeartbeat = isHeld || kind !== 'journal';
  const journal = makeItem(kind, needsHeartbeat ? [...lasting, ...heartbeat] : lasting);
  const folderEntries = folders.flatMap((name) => entryAt(store, name));
  const isEmpty = lasting.length === 0 && generationsOf(store, files).length === 0;
  return [
    { ...journal, time: store.stat(files.journal)?.mtimeMs ?? journal.time },
    ...(needsHeartbeat ? [] : [makeItem('leftover', heartbeat)]),
    ...temporary,
    // Nameless, since a folder is removed only when it is found empty.
    {
      ...makeItem(isEmpty && folderEntries.every(isAbandoned) ? 'leftover' : 'project', folderEntries),
      names: [],
    },
  ].filter((item) => item.names.length > 0 || item.bytes > 0);
}

function journalKind(
  store: Store,
  files: SessionFiles,
  quick: boolean,
): 'journal' | 'unsaved_journal' | 'newer' {
  const cache = readRecord(store, files.state, v.object({ offset: v.number() }));
  if (cache.problem === 'newer') return 'newer';
  const unfolded = (store.stat(files.journal)?.size ?? 0) - (cache.record?.offset ?? 0);
  if (quick && unfolded > MAX_QUICK_FOLD_BYTES) return 'unsaved_journal';
  const { state, skipped } = openJournalAt(store, files);
  if (skipped.newer > 0) return 'newer';
  const { checkpoint } = state.main;
  const isSaved = checkpoint && typeof readCapsule(store, files, checkpoint.generation) !== 'string';
  const main = isSaved ? state.main : { ...state.main, checkpoint: null };
  const hasUnsavedPin = state.pins.some(({ at }) => at > (main.checkpoint?.at ?? ''));
  return hasUnsavedWork(main) || hasUnsavedPin ? 'unsaved_journal' : 'journal';
}
