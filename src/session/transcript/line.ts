import { serialize } from '#base/store/records';
import type { Store } from '#base/store/store';
import type { Entry } from '../journal/entries.ts';

/**
 * An entry as it is stored, with what is needed to recognise it. The entry itself is let go, since a string
 * that was cut from a record keeps all of that record in memory.
 */
export interface Line {
  text: string;
  /** Undefined for a line that this release cannot read. */
  type: Entry['type'] | undefined;
  time: number;
  /** Equal for a hook's and a transcript's account of one thing. */
  key: string;
  /** What they agree on even if one of them lacks something, such as an exit code. */
  looseKey: string;
  lacksSomething: boolean;
  startsTurn: boolean;
  turn: string | undefined;
  /** Hooks told of its turn's entries of this type in a way of their own, which no transcript's would match. */
  standsFor?: Entry['type'];
}

export function lineOf(store: Store, entry: Entry | undefined, text = serialize(entry ?? {})): Line {
  const [loose, rest] = entry ? contentOf(entry) : [];
  const looseKey = store.hash(JSON.stringify([entry?.type, entry?.agent, loose]));
  return {
    text,
    type: entry?.type,
    time: entry ? Date.parse(entry.at) : 0,
    key: rest ? store.hash(looseKey + rest) : looseKey,
    looseKey,
    lacksSomething: rest === undefined,
    startsTurn: entry?.type === 'prompt' && !entry.agent,
    turn: entry?.turn,
    standsFor:
      entry?.type === 'asking' ? 'decision' : entry?.type === 'message' && entry.part ? 'message' : undefined,
  };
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
      return [
        Object.entries(content)
          .filter(([, value]) => value !== undefined)
          .sort(([a], [b]) => (a < b ? -1 : 1)),
        '',
      ];
    }
  }
}
