import type { Hash } from '#base/store/hash';
import type { PastRecord } from './records.ts';

export type Counted = PastRecord & { times: number };

interface Match {
  /** Dropped once there are enough better ones. */
  record: PastRecord | undefined;
  rank: number;
  time: number;
  order: number;
  isInherited: boolean;
  /** When it was recorded, once that is more than one time. */
  times?: Set<number>;
}

/** A match can lose its place to its own earlier original, so more are held than are shown. */
const SPARE = 200;

/** Counts the distinct records that hold each word, and keeps the text of only the best that hold them all. */
export class Matches {
  readonly holding: number[];
  private readonly seen = new Map<string, Match | undefined>();
  private readonly held: Match[] = [];
  private found = 0;

  constructor(
    words: number,
    private readonly limit: number,
    private readonly hash: Hash,
  ) {
    this.holding = Array.from({ length: words }, () => 0);
  }

  /** The latest of each text stands for all. A copy that a session inherited gives way to its original. */
  add(record: PastRecord, holds: boolean[]): void {
    const key = this.hash(`${record.label}\n${record.text}`);
    const [time, isInherited] = [Date.parse(record.at), record.inherited === true];
    if (!this.seen.has(key)) {
      for (const [index, count] of this.holding.entries()) this.holding[index] = count + Number(holds[index]);
      const isMatch = holds.every(Boolean);
      this.seen.set(
        key,
        isMatch
          ? this.hold({ record, rank: rankOf(record), time, order: this.found++, isInherited })
          : undefined,
      );
      return;
    }
    const known = this.seen.get(key);
    if (!known || (isInherited && (!known.isInherited || time >= known.time))) return;
    if (!known.isInherited) known.times = (known.times ?? new Set([known.time])).add(time);
    if (!known.isInherited && time < known.time) return;
    const wasDropped = !known.record;
    Object.assign(known, { record, time, isInherited });
    if (wasDropped) this.hold(known);
  }

  /** Oldest first. */
  best(): { records: Counted[]; omitted: number } {
    const records = this.held
      .toSorted(byWorth)
      .slice(0, this.limit)
      .sort((a, b) => a.time - b.time || a.order - b.order)
      .flatMap(({ record, times }) => (record ? { ...record, times: times?.size ?? 1 } : []));
    return { records, omitted: this.found - records.length };
  }

  private hold(match: Match): Match {
    const room = this.limit + SPARE;
    if (this.held.push(match) > 2 * room)
      for (const worse of this.held.sort(byWorth).splice(room)) worse.record = undefined;
    return match;
  }
}

/** What stays when there are more matches than the limit: the user's words, then notes; within a rank, the newest. */
function byWorth(a: Match, b: Match): number {
  return a.rank - b.rank || b.time - a.time || b.order - a.order;
}

function rankOf({ from, kind }: PastRecord): number {
  if (from === 'user') return 0;
  if (kind === 'note') return 1;
  return kind === 'file' ? 3 : 2;
}
