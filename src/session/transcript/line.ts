import { parseRecord, serialize } from '#base/store/records';
import type { Store } from '#base/store/store';
import { type Entry, EntrySchema } from '../journal/entries.ts';

/**
 * An entry as it is stored, with what is needed to recognise it. The entry itself is let go, since a string
 * that was cut from a record keeps all of that record in memory.
 */
export class Line {
  /** Undefined for a line that this release cannot read. */
  readonly type: Entry['type'] | undefined;
  readonly time: number;
  readonly turn: string | undefined;
  readonly startsTurn: boolean;
  /** Hooks told of its turn's entries of this type in a way of their own, which no transcript's would match. */
  readonly standsFor: Entry['type'] | undefined;
  private known: Signs | undefined;

  constructor(
    private readonly store: Store,
    entry: Entry | undefined,
    readonly text = serialize(entry ?? {}),
  ) {
    this.type = entry?.type;
    this.time = entry ? Date.parse(entry.at) : 0;
    this.turn = entry?.turn;
    this.startsTurn = entry?.type === 'prompt' && !entry.agent;
    if (entry?.type === 'asking') this.standsFor = 'decision';
    if (entry?.type === 'message' && entry.part) this.standsFor = 'message';
  }

  /** Worked out when asked for, since a first import has nothing to compare with. */
  get signs(): Signs {
    if (this.known) return this.known;
    const entry = parseRecord(this.text, EntrySchema).record;
    const [loose, rest] = entry ? contentOf(entry) : [];
    const looseKey = this.store.hash(JSON.stringify([entry?.type, entry?.agent, loose]));
    const key = rest ? this.store.hash(looseKey + rest) : looseKey;
    this.known = { key, looseKey, lacksSomething: rest === undefined };
    return this.known;
  }
}

interface Signs {
  /** Equal for a hook's and a transcript's account of one thing. */
  key: string;
  /** What they agree on even if one of them lacks something, such as an exit code. */
  looseKey: string;
  lacksSomething: boolean;
}

/** What is always known of an entry, and then the rest: undefined if that is missing. */
function contentOf(entry: Entry): [loose: unknown, rest: string | undefined] {
  switch (entry.type) {
    case 'prompt':
      return [entry.bytes, entry.text];
    case 'reply':
      return ['', entry.text];
    case 'edit':
      return [entry.files.map(({ path }) => path).sort(), ''];
    case 'command': {
      const outcomes = entry.evidence.map(({ outcome }) => outcome);
      const isKnown = entry.evidence.every(({ exit_code }) => exit_code !== null);
      return [entry.evidence.map(({ command }) => command), isKnown ? outcomes.join() : undefined];
    }
    case 'failure':
      return ['', entry.resets && 'resets'];
    case 'interrupt':
      return ['', ''];
    case 'decision': {
      const { kind, said, data } = entry.decision;
      return kind.startsWith('plan') ? [[kind, said], data] : [[kind, said, data], ''];
    }
    case 'inherited':
      return [entry.capsule_id, ''];
    default: {
      const { at, turn, ...content } = entry;
      return [content, ''];
    }
  }
}
