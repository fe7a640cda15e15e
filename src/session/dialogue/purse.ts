import { GAP } from '#base/text/clip';
import type { Pick } from './excerpt.ts';

/** Once this many sentences of one kind were tried in vain, the room is as good as used. */
const MAX_MISSES = 60;

/** A budget that is spent on groups of sentences, each group whole or not at all. */
export class Purse {
  constructor(
    public room: number,
    /** What a sentence cannot be shown without. */
    private readonly needs: (pick: Pick) => Pick[],
  ) {}

  /** Keeps the sentences with all that they need, if at least `floor` is then left. */
  keep(picks: Pick[], floor = 0): boolean {
    const queue = [...picks];
    const added: Pick[] = [];
    // An array's iterator also visits what is added while it runs.
    for (const pick of queue) {
      const [part, place] = pick;
      if (part.kept.has(place)) continue;
      // Pricing is the slow part, and at best a sentence saves the gap that it fills.
      const mayFit = part.sentence(place).length <= this.room - floor + GAP.length;
      if (mayFit) {
        this.room -= part.excerpt.toggle(pick);
        added.push(pick);
      }
      if (!mayFit || this.room < floor) {
        for (const undone of added.reverse()) this.room -= undone[0].excerpt.toggle(undone);
        return false;
      }
      queue.push(...this.needs(pick));
    }
    return true;
  }

  /** Tries each group in turn, and spends at most `limit` on them. */
  keepEach<T>(items: T[], group: (item: T) => Pick[], limit = this.room): void {
    const floor = Math.max(0, this.room - limit);
    let misses = 0;
    for (const item of items) {
      if (misses >= MAX_MISSES) return;
      if (!this.keep(group(item), floor)) misses++;
    }
  }
}
