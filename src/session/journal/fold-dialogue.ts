import { clipMiddle } from '#base/text/clip';
import { answeredPart } from '../dialogue/answered.ts';
import { gistOf } from '../dialogue/gist.ts';
import { isNudge } from '../dialogue/nudge.ts';
import type { Request, Step } from '../dialogue/schema.ts';
import type { Entry, EntryOf } from './entries.ts';
import { addMessagePart, narrationStep } from './fold-narration.ts';
import { addStep, boundRequests, newRequest, requestOf, withdraw } from './fold-requests.ts';
import type { InstanceState } from './state.ts';
import { followTurns } from './turn-order.ts';

const RETYPED_LENGTH = 20;
/** The journal has each in full, for `recall`. */
const KEPT_BYTES = { summary: 4096, reply: 2400, report: 1200, plan: 3000, paste: 8000 };

/** Folds what was said and decided. Returns whether the entry was of that kind and changed the work. */
export function applyDialogue(instance: InstanceState, entry: Entry): boolean {
  const { talk } = instance;
  const { is, blocked } = followTurns(talk.order, entry);
  if (blocked) withdraw(instance, [blocked]);
  if (is === 'late_aside') promoteAsides(instance, entry);
  if (is === 'wake_up') return Boolean(blocked);
  if ('tool' in entry && (talk.order.is_running || instance.requests.at(-1)?.status === 'open')) {
    talk.answerable = null;
    talk.asking = null;
  }
  switch (entry.type) {
    case 'prompt':
      addPrompt(instance, entry, is === 'aside');
      return true;
    case 'reply':
      addReply(instance, entry);
      return true;
    case 'interrupt':
      interrupt(instance, entry);
      return true;
    case 'withdrawn':
      withdraw(instance, entry.turns, entry.text);
      return true;
    case 'decision': {
      const { data, ...decision } = entry.decision;
      talk.asking = null;
      addStep(instance, entry, { ...decision, ...(data && { data: gistOf(data, KEPT_BYTES.plan, true) }) });
      return true;
    }
    case 'finding':
      addStep(instance, entry, { kind: 'report', data: gistOf(entry.text, KEPT_BYTES.report) });
      return true;
    case 'asking': {
      const { is_plan, data, file } = entry;
      talk.asking = { is_plan, data: data && gistOf(data, KEPT_BYTES.plan, true), file };
      return false;
    }
    case 'message':
      return addMessagePart(instance, entry);
    default:
      return Boolean(blocked);
  }
}

function addPrompt(instance: InstanceState, entry: EntryOf<'prompt'>, isMidTurn: boolean): void {
  const { talk } = instance;
  const { text, pasted, bytes } = entry;
  const latest = instance.requests.at(-1);
  const paste = pasted && { kind: 'paste' as const, data: gistOf(pasted, KEPT_BYTES.paste) };
  if (isMidTurn && latest?.status === 'open') {
    if (text && !isNudge(text)) addStep(instance, entry, { kind: 'aside', said: text });
  } else {
    const asked = text && talk.answerable ? answeredPart(talk.answerable, text) : undefined;
    const carriesOn = text && !paste && !asked && isNudge(text);
    if (carriesOn) reopen(instance, entry);
    else {
      if (latest?.status === 'open') endWithoutReply(instance, latest);
      if (latest && text && isRetyped(latest, text)) instance.requests.pop();
      if (text !== undefined) Object.assign(newRequest(instance, entry, text), asked && { asked });
      // It stays the last on record, and must not pass for a turn that the user has only just stopped.
      else if (latest) delete latest.stopped;
    }
    if (carriesOn || text === undefined) instance.turns++;
    talk.is_unrecorded = text === undefined;
    talk.asking = null;
  }
  if (paste) addStep(instance, entry, paste);
  instance.prompt_bytes += bytes;
  boundRequests(instance);
}

/** "Continue" carries on the request before it. */
function reopen({ requests, talk }: InstanceState, { turn }: Entry): void {
  const latest = requests.at(-1);
  if (!latest) return;
  talk.reopened = { id: turn, status: latest.status, stopped: latest.stopped };
  latest.status = 'open';
  delete latest.stopped;
}

/** The user stopped a prompt at once, to add to it or to mend its end. */
function isRetyped({ stopped, steps, text }: Request, next: string): boolean {
  return (
    stopped === true &&
    !steps &&
    text !== '' &&
    next.startsWith(text.trim().slice(0, Math.max(RETYPED_LENGTH, text.length - 3)))
  );
}

function addReply(instance: InstanceState, entry: EntryOf<'reply'>): void {
  const { talk, edits } = instance;
  const request = requestOf(instance, entry);
  const onTheWay = narrationStep(instance, entry.text ?? '');
  talk.narration = [];
  talk.asking = null;
  // Without prompts there are no exchanges, and the last reply stands alone.
  if (request && entry.text) {
    if (onTheWay) addStep(instance, entry, onTheWay);
    const data = gistOf(entry.text, KEPT_BYTES.reply);
    const last = request.steps?.at(-1);
    const isRepeat = request.status === 'ended' && last?.kind === 'reply' && last.data === data;
    if (!isRepeat) addStep(instance, entry, { kind: 'reply', data });
  }
  if (entry.text) {
    instance.turn_summary = clipMiddle(entry.text, KEPT_BYTES.summary);
    talk.answerable = entry.text;
  }
  // A turn that only loads a checkpoint leaves its request as it was. Inherited edits have no time.
  const wasTakenUp = request?.status === 'handed_over' && edits.some(({ at }) => at > request.at);
  if (request && (request.status === 'open' || wasTakenUp)) request.status = 'ended';
  boundRequests(instance);
}

function interrupt(instance: InstanceState, entry: EntryOf<'interrupt'>): void {
  const { talk } = instance;
  const request = requestOf(instance, entry);
  const isLatest = !request || request === instance.requests.at(-1);
  const asking = isLatest ? talk.asking : null;
  if (request?.status === 'open') endWithoutReply(instance, request);
  if (request?.status === 'interrupted') request.stopped = true;
  // Where the host says that it was no refusal, the call had been allowed.
  if (asking && entry.refused !== false) {
    const refusal = asking.is_plan ? 'plan_rejected' : 'refusal';
    addStep(instance, entry, {
      kind: entry.refused ? refusal : 'stopped_at',
      data: asking.data,
      file: asking.file,
    });
  }
  if (isLatest) talk.asking = null;
}

function endWithoutReply(instance: InstanceState, request: Request): void {
  const onTheWay = narrationStep(instance);
  if (onTheWay) request.steps = [...(request.steps ?? []), onTheWay];
  instance.talk.narration = [];
  request.status = 'interrupted';
}

/** The turn ended before the model saw what was typed during it, so the host gave that a turn of its own. */
function promoteAsides(instance: InstanceState, entry: Entry): void {
  const latest = instance.requests.at(-1);
  const aside: Step | undefined = latest?.steps?.findLast(({ kind }) => kind === 'aside');
  if (!latest || !aside?.said) return;
  latest.steps = latest.steps?.filter((step) => step !== aside);
  newRequest(instance, { at: aside.at, turn: entry.turn }, aside.said);
}
