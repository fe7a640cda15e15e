import { type Fields, list, text } from '../payload.ts';
import { REMEMBERED_TURNS } from '../transcripts/support.ts';

const ROOT = '';

/**
 * Which turns the conversation still has. A rewind leaves its turns in the file: the next message merely names an
 * earlier record as its parent. So does a second terminal that goes on with the same session.
 */
export class TurnTree {
  private head: string;
  private latestRecord: string;
  /** For each turn, the one before it. */
  private readonly before: Map<string, string>;
  /** The turn that a record ends, for those records that a message can follow. */
  private readonly ends: Map<string, string>;
  /** Turns that an earlier reading has reported as abandoned. */
  private readonly reported: Set<string>;

  constructor(memory: Fields) {
    this.head = text(memory.head) ?? ROOT;
    this.latestRecord = text(memory.latestRecord) ?? ROOT;
    this.before = mapOf(memory.before);
    this.ends = mapOf(memory.ends);
    this.reported = new Set(this.abandoned());
  }

  get turnId(): string | undefined {
    return this.head || undefined;
  }

  /** For a record that may come first after a rewind. With `turnId`, it starts that turn. */
  branch(parent: unknown, turnId?: string): void {
    const parentId = parent === null ? ROOT : text(parent);
    if (parentId !== undefined) {
      if (this.latestRecord) this.ends.set(this.latestRecord, this.head);
      this.head = this.ends.get(parentId) ?? this.head;
      this.ends.set(parentId, this.head);
    }
    if (!turnId || this.before.has(turnId)) return;
    this.before.set(turnId, this.head);
    this.head = turnId;
  }

  pass(uuid: string): void {
    this.latestRecord = uuid;
  }

  newlyAbandoned(): string[] {
    return this.abandoned().filter((turnId) => !this.reported.has(turnId));
  }

  memory(): Fields {
    const { head, latestRecord } = this;
    const [before, ends] = [[...this.before], [...this.ends]];
    return {
      ...{ head, latestRecord },
      before: before.slice(-REMEMBERED_TURNS),
      ends: ends.slice(-2 * REMEMBERED_TURNS),
    };
  }

  private abandoned(): string[] {
    const kept = new Set<string>();
    for (let turn = this.head; turn && !kept.has(turn); turn = this.before.get(turn) ?? ROOT) kept.add(turn);
    return [...this.before.keys()].filter((turn) => !kept.has(turn));
  }
}

function mapOf(pairs: unknown): Map<string, string> {
  return new Map(list(pairs).map((pair) => [text(list(pair)[0]) ?? ROOT, text(list(pair)[1]) ?? ROOT]));
}
