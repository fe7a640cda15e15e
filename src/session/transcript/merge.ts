import { parseRecord, serialize } from '#base/store/records';
import { EntrySchema } from '../journal/entries.ts';
import type { ReadLine } from './gather.ts';
import type { Line } from './line.ts';
import { pairLines } from './pair.ts';

export interface Rules {
  /** Whether a line that the journal lacks is to be added. */
  isWanted(line: ReadLine): boolean;
  withdrawnTurns: Set<string | undefined>;
  /** A turn that the journal has from before this time, and the transcript has not, was rewound and erased. */
  erasedBefore?: number;
}

export interface Merged {
  lines: string[];
  added: number;
  /** How many of the journal's lines were removed or completed. */
  changed: number;
  /** The journal's own lines all stand where they stood. */
  isAppended: boolean;
}

/** What is left of an erased turn: all but the conversation and the work. */
const BOOKKEEPING = /^(?:identity|checkpoint|report|(?:un)?pin|inherited|transcript|compact\w+|briefed|gap)$/;

/** The journal's lines, with what it lacks put in its place and without the turns that were rewound. */
export function mergeLines(journal: Line[], read: ReadLine[], rules: Rules): Merged {
  const pairs = pairLines(journal, read);
  const paired = new Set(pairs.values());
  const indexes = new Map(journal.map((line, index) => [line, index]));
  const replaced = new Map<Line, string | undefined>();
  const inserted = new Map<number, string[]>();
  let [next, added] = [0, 0];
  for (const line of read) {
    const recorded = pairs.get(line);
    const isWithdrawn = line.type !== 'withdrawn' && rules.withdrawnTurns.has(line.turnId);
    if (recorded) {
      next = Math.max(next, (indexes.get(recorded) ?? 0) + 1);
      if (isWithdrawn && !wasSeenDone(recorded, line)) replaced.set(recorded, undefined);
      else if (recorded.signs.lacksSomething && !line.signs.lacksSomething)
        replaced.set(recorded, completed(recorded, line));
    } else if (!isWithdrawn && rules.isWanted(line)) {
      for (let own = journal[next]; own && !paired.has(own) && own.time <= line.time; ) own = journal[++next];
      const here = inserted.get(next) ?? [];
      inserted.set(next, here);
      here.push(line.text);
      added++;
    }
  }

  let isErased = false;
  for (const line of journal) {
    if (line.startsTurn) isErased = !paired.has(line) && line.time < (rules.erasedBefore ?? 0);
    if (isErased && line.type && !paired.has(line) && !BOOKKEEPING.test(line.type))
      replaced.set(line, undefined);
  }
  for (const [line, text] of replaced) if (text === line.text) replaced.delete(line);
  const lines = [...journal, undefined].flatMap((line, index) => {
    const own = line && (replaced.has(line) ? replaced.get(line) : line.text);
    return (inserted.get(index) ?? []).concat(own ?? []);
  });
  const isAppended = replaced.size === 0 && [...inserted.keys()].every((index) => index === journal.length);
  return { lines, added, changed: replaced.size, isAppended };
}

/** A rewind does not undo what a hook saw being done. An imported line has the transcript's own time. */
function wasSeenDone(recorded: Line, read: Line): boolean {
  return (recorded.type === 'edit' || recorded.type === 'command') && recorded.time !== read.time;
}

/** Takes over an exit code, the text of a reply or a plan, or the time at which a limit ends. A prompt that was not recorded stays so. */
function completed(recorded: Line, read: Line): string {
  const [own, other] = [recorded, read].map(({ text }) => parseRecord(text, EntrySchema).record);
  if (own?.type === 'failure' && other?.type === 'failure')
    return serialize({ ...own, resets: other.resets });
  if (own?.type === 'reply' && other?.type === 'reply') return serialize({ ...own, text: other.text });
  if (own?.type === 'decision' && other?.type === 'decision')
    return serialize({ ...own, decision: { ...own.decision, data: other.decision.data } });
  if (own?.type !== 'command' || other?.type !== 'command') return recorded.text;
  // Only a hook can mark the checkout that a check ran on.
  const evidence = other.evidence.map((each, index) => ({ ...each, mark: own.evidence[index]?.mark }));
  return serialize({ ...own, evidence });
}
