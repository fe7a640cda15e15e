import { clipMiddle } from '#base/text/clip';
import { conclusionsOf } from '../dialogue/gist.ts';
import type { Step } from '../dialogue/schema.ts';
import type { EntryOf } from './entries.ts';
import type { InstanceState } from './state.ts';

const MAX_PARTS = 48;
const MAX_PART_BYTES = 1500;
/** A reply sums up its turn. Without one, what the agent said on the way is all that tells where the work stands. */
const KEPT_BYTES = { besideReply: 400, alone: 1800 };

/** Keeps what the agent says during a turn. A message may come in parts, out of order and after the turn has ended. */
export function addMessagePart({ talk, requests }: InstanceState, entry: EntryOf<'message'>): boolean {
  const { id, known, is_running } = talk.order;
  const isOfEarlierTurn = known.includes(entry.turn ?? '') && (entry.turn !== id || !is_running);
  if (!['open', 'handed_over'].includes(requests.at(-1)?.status ?? '') || isOfEarlierTurn) return false;
  const { at, part } = entry;
  const next = talk.narration.findIndex(
    (other) => part && other.part?.id === part.id && other.part.index > part.index,
  );
  const piece = { at, part, text: clipMiddle(entry.text, MAX_PART_BYTES) };
  talk.narration = talk.narration
    .toSpliced(next < 0 ? talk.narration.length : next, 0, piece)
    .slice(-MAX_PARTS);
  return true;
}

/** The gist of what the agent has said in this turn, apart from its `reply`, which is displayed in parts too. */
export function narrationStep({ talk }: InstanceState, reply = ''): Step | undefined {
  const parts = talk.narration.filter(({ text }) => !reply.includes(text.slice(0, MAX_PART_BYTES >> 3)));
  const at = parts.at(-1)?.at;
  const said = parts.map(({ text }) => text).join('\n');
  const data = at && conclusionsOf(said, reply ? KEPT_BYTES.besideReply : KEPT_BYTES.alone, !reply);
  return at && data ? { kind: 'message', at, data } : undefined;
}
