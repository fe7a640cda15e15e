import type { About } from '#adapters/transcripts/contract';
import { HarnError } from '#base/errors';
import type { Project } from '#base/project/project';
import { sessionFiles } from '#base/store/layout';
import { parseRecord, serialize } from '#base/store/records';
import { rewriteLog } from '#base/store/rewrite';
import type { Store } from '#base/store/store';
import { type Entry, EntrySchema } from '../journal/entries.ts';
import type { Gathered, ReadLine } from './gather.ts';
import { Line } from './line.ts';
import { mergeLines } from './merge.ts';

export interface Completion {
  sessionId: string;
  gathered: Gathered;
  fork: About['fork'];
  /** Hooks are recording the session, so only what they are never told is added. */
  onlyUnseen: boolean;
  /** For a host that erases rewound turns: the time at which its transcript, read from top to bottom, ends. */
  erasedBefore: number | undefined;
  /** The journal before this offset is older than all that was read. */
  journalOffset?: number;
  /** Put before all that is written, if anything changes. */
  opening?: Entry[];
  /** Appended if anything changes. */
  closing: Entry[];
}

const ATTEMPTS = 5;

/** Adds to a session's journal what a transcript knows and it does not. Gives the number of entries that changed. */
export async function completeJournal({ store }: Project, completion: Completion): Promise<number> {
  const { sessionId, gathered, erasedBefore, journalOffset = 0, opening = [], closing } = completion;
  const files = sessionFiles(store, sessionId);
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const bytes = store.read(files.journal) ?? Buffer.alloc(0);
    const start = journalOffset > 0 ? bytes.lastIndexOf('\n', journalOffset) + 1 : 0;
    const journal = linesIn(store, bytes.toString('utf8', start));
    const { lines, added, changed, isAppended } = mergeLines(journal, gathered.lines, {
      isWanted: wanted(store, journal, completion),
      withdrawnTurns: gathered.withdrawnTurns,
      erasedBefore,
    });
    if (added + changed === 0) return 0;
    // Bytes that stay as they are keep the folded state valid.
    const kept = isAppended ? bytes : bytes.subarray(0, start);
    const rest = lines.slice(isAppended ? journal.length : 0);
    const data = joined(kept, opening.map(serialize).concat(rest, closing.map(serialize)));
    if (!(await rewriteLog(store, files.journal, bytes, data))) continue;
    if (!isAppended) store.remove(files.state);
    return added + changed;
  }
  throw new HarnError('session_busy', 'The session is being recorded right now. Try again when it is idle.');
}

function wanted(store: Store, journal: Line[], completion: Completion): (line: ReadLine) => boolean {
  const { sessionId, gathered, fork, onlyUnseen, journalOffset = 0 } = completion;
  const files = sessionFiles(store, sessionId);
  const forgottenAt = store.stat(files.forgotten)?.mtimeMs ?? 0;
  const held = heldUntil(journal);
  const isParentForgotten = fork && store.stat(sessionFiles(store, fork.parent).forgotten);
  const after = Math.max(forgottenAt, held, fork && (held > 0 || isParentForgotten) ? fork.time : 0);
  const answered = new Set(gathered.lines.filter(({ type }) => type === 'reply').map(({ turnId }) => turnId));
  const told = new Set(journal.map(({ standsFor, turn }) => standsFor && turn && `${standsFor} ${turn}`));
  const turns = new Set(journal.map(({ turn }) => turn));
  return ({ type, time, turn, isUnseen, isRemark, turnId }) => {
    if (time <= after || told.has(`${type} ${turn}`)) return false;
    // What was withdrawn is never added, so this matters only for a turn that the journal had before.
    if (type === 'withdrawn') return turns.has(turn) || journalOffset > 0;
    if (!onlyUnseen || time <= (fork?.time ?? 0)) return true;
    return isUnseen && !(isRemark && answered.has(turnId));
  };
}

/** The end of the work that the journal holds in one piece: a fork's parent's, or its own from a checkpoint. */
function heldUntil(journal: Line[]): number {
  const times = journal.map(({ type, text }) => {
    const entry = type === 'inherited' ? parseRecord(text, EntrySchema).record : undefined;
    return entry?.type === 'inherited' && entry.own ? Date.parse(entry.work.last_active_at ?? '') || 0 : 0;
  });
  return times.reduce((latest, time) => Math.max(latest, time), 0);
}

function linesIn(store: Store, text: string): Line[] {
  return text
    .split('\n')
    .filter(Boolean)
    .map((line) => new Line(store, parseRecord(line, EntrySchema).record, line));
}

/** Without a copy of it all as one string. The first newline ends a torn line. */
function joined(start: Buffer, lines: string[]): Buffer {
  const size = lines.reduce((sum, line) => sum + Buffer.byteLength(line) + 1, start.length + 1);
  const data = Buffer.alloc(size, '\n');
  let offset = start.copy(data) + 1;
  for (const line of lines) offset += data.write(line, offset) + 1;
  return data;
}
