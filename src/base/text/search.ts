interface Candidate<Value> {
  part: string;
  value: Value;
  next: Candidate<Value> | undefined;
}

const KEY_LENGTH = 3;
/** Three characters, five bits apart. */
const SLOTS = 1 << 15;

/**
 * Looks for hundreds of parts in one pass, each by its first three characters. A search for each would read the text
 * hundreds of times, and one pattern for all would have to be compiled in every hook.
 */
export class Search<Value> {
  private readonly slots = new Uint16Array(SLOTS);
  /** Numbered from 1, since an empty slot holds 0. */
  private readonly candidates: (Candidate<Value> | undefined)[] = [undefined];
  private readonly short: { part: string; value: Value }[] = [];

  add(parts: readonly string[], value: Value): void {
    for (const part of parts) {
      if (part.length < KEY_LENGTH) {
        this.short.push({ part, value });
        continue;
      }
      const slot = roll(roll(part.charCodeAt(0), part.charCodeAt(1)), part.charCodeAt(2));
      const next = this.candidates[this.slots[slot] as number];
      this.slots[slot] = this.candidates.push({ part, value, next }) - 1;
    }
  }

  /** The values of the parts that the text holds. `counts` may turn down a place where one starts. */
  in(text: string, counts?: (at: number, value: Value) => boolean): Set<Value> {
    const { slots, candidates } = this;
    const found = new Set<Value>();
    for (const { part, value } of this.short) {
      let at = text.indexOf(part);
      while (at >= 0 && counts?.(at, value) === false) at = text.indexOf(part, at + 1);
      if (at >= 0) found.add(value);
    }
    for (let end = 0, slot = 0; end < text.length; end++) {
      slot = roll(slot, text.charCodeAt(end));
      if (slots[slot] === 0) continue;
      const at = Math.max(0, end + 1 - KEY_LENGTH);
      for (let each = candidates[slots[slot] as number]; each; each = each.next)
        if (text.startsWith(each.part, at) && counts?.(at, each.value) !== false) found.add(each.value);
    }
    return found;
  }
}

function roll(slot: number, code: number): number {
  return ((slot << 5) ^ code) & (SLOTS - 1);
}
