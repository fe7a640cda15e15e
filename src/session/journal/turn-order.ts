import * as v from 'valibot';
import { Texts } from '#base/store/fields';
import type { Entry, EntryOf } from './entries.ts';

/** How much of a scheduled prompt is compared, since a host may report only its start. */
export const SCHEDULED_LENGTH = 300;
const REMEMBERED = 16;
const MAX_QUEUED = 200;
/** What only an agent at work can cause. */
const WORK: Entry['type'][] = ['tool', 'edit', 'command', 'message', 'reply'];
/** These say nothing about whether the model saw a prompt. */
const BOOKKEEPING: Entry['type'][] = [
  'identity',
  'checkpoint',
  'report',
  'gap',
  'capture_failed',
  'briefed',
  'inherited',
  'pin',
  'unpin',
  'withdrawn',
  'transcript',
  'compacted',
];

export const TurnOrderSchema = v.object({
  /** The latest turn's id, and those before it. */
  id: v.optional(v.string()),
  known: Texts,
  is_running: v.boolean(),
  /** Nothing has followed the latest prompt, though anything that the model did with it would have. */
  is_silent: v.boolean(),
  /** No tool has run since a message was typed mid-turn, so the model may not have it yet. */
  has_unread: v.boolean(),
  /** Prompts that the host will send: those on its own list, if it gives one, and those that tools have set. */
  listed: v.optional(Texts),
  scheduled: Texts,
});

export type TurnOrder = v.InferOutput<typeof TurnOrderSchema>;

/** What an entry means for the order of turns. */
export interface Move {
  /** `wake_up`: no person sent it. `late_aside`: a message typed during the last turn has become a turn of its own. */
  is?: 'request' | 'aside' | 'wake_up' | 'late_aside';
  /** The turn that never began, as when another hook blocked its prompt. */
  blocked?: string;
}

export function initialTurnOrder(): TurnOrder {
  return { known: [], is_running: false, is_silent: false, has_unread: false, scheduled: [] };
}

/** Follows one agent's entries. Turns are told apart by the host's ids, since hooks that it does not wait for come late. */
export function followTurns(order: TurnOrder, entry: Entry): Move {
  if (entry.type === 'prompt' || entry.type === 'woken') return followPrompt(order, entry);
  if (entry.type === 'schedule') order.scheduled = [...order.scheduled, entry.text].slice(-REMEMBERED);
  if (entry.type === 'reply' && entry.scheduled) {
    const listed = entry.scheduled;
    Object.assign(order, { listed, scheduled: order.scheduled.filter((text) => !listed.includes(text)) });
  }
  // A status line reports usage whether or not a turn runs.
  if (BOOKKEEPING.includes(entry.type) || (entry.type === 'usage' && entry.turn !== order.id)) return {};
  const isNew = entry.turn !== undefined && !order.known.includes(entry.turn);
  if (isNew && entry.type === 'compacting' && entry.manual) return { blocked: endSilence(order) };
  if (!isNew && entry.turn !== undefined && entry.turn !== order.id) return {};

  const isLateAside = isNew && order.has_unread && !order.is_running && WORK.includes(entry.type);
  if (isLateAside) begin(order, entry.turn);
  order.is_silent = false;
  if (entry.type === 'reply' || entry.type === 'interrupt') order.is_running = false;
  else if (order.is_running && 'tool' in entry) order.has_unread = false;
  return isLateAside ? { is: 'late_aside' } : {};
}

function followPrompt(order: TurnOrder, entry: EntryOf<'prompt' | 'woken'>): Move {
  const isTyped = entry.type === 'prompt' && !takeScheduled(order, entry.text);
  const isSameTurn = entry.turn === undefined ? !isTyped || entry.aside : entry.turn === order.id;
  if (order.is_running && isSameTurn) {
    order.is_silent = false;
    order.has_unread ||= isTyped;
    return isTyped ? { is: 'aside' } : { is: 'wake_up' };
  }
  const blocked = entry.turn === undefined ? undefined : endSilence(order);
  begin(order, entry.turn);
  order.is_silent = isTyped && entry.watched === true && entry.turn !== undefined;
  return { is: isTyped ? 'request' : 'wake_up', blocked };
}

function begin(order: TurnOrder, id: string | undefined): void {
  const known = id === undefined ? order.known : [...order.known, id].slice(-REMEMBERED);
  Object.assign(order, { id, known, is_running: true, has_unread: false });
}

function endSilence(order: TurnOrder): string | undefined {
  const wasSilent = order.is_silent;
  order.is_silent = false;
  return wasSilent ? order.id : undefined;
}

function takeScheduled(order: TurnOrder, prompt: string | undefined): boolean {
  const start = prompt?.slice(0, SCHEDULED_LENGTH) ?? '';
  const isScheduled = order.scheduled.includes(start) || (order.listed?.includes(start) ?? false);
  // A recurring prompt is on the host's list by now. Once a one-off has fired, the same words are the user's again.
  if (isScheduled && order.listed) order.scheduled = order.scheduled.filter((text) => text !== start);
  return isScheduled;
}

/** Learns from a first pass over a journal which prompts the model does not have, or no person typed. */
export class Unspoken {
  private readonly order = initialTurnOrder();
  private readonly turns = new Set<string | undefined>();
  private readonly places = new Set<number>();
  /** Only a message that is still queued can be taken back by its text. */
  private readonly recent: { text: string | undefined; place: number }[] = [];

  learn(entry: Entry, place: number): void {
    if (entry.agent !== undefined) return;
    const { is, blocked } = followTurns(this.order, entry);
    if (is === 'wake_up') this.places.add(place);
    else if (entry.type === 'prompt' && this.recent.push({ text: entry.text, place }) > MAX_QUEUED)
      this.recent.shift();
    if (blocked) this.turns.add(blocked);
    if (entry.type !== 'withdrawn') return;
    if (entry.text === undefined) for (const turn of entry.turns) this.turns.add(turn);
    else
      this.places.add(
        this.recent.findLast((each) => each.text === entry.text && !this.places.has(each.place))?.place ??
          place,
      );
  }

  /** Also true of the talk in those prompts' turns. */
  has(entry: Entry, place: number): boolean {
    const isTalk = ['prompt', 'reply', 'message', 'decision'].includes(entry.type);
    return this.places.has(place) || (isTalk && this.turns.has(entry.turn));
  }
}
