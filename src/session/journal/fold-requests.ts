import { weightOf } from '../dialogue/ranking.ts';
import { isDecision, type Request, type Step } from '../dialogue/schema.ts';
import { lengthOf, selectWords } from '../dialogue/select.ts';
import { countOmitted } from '../work.ts';
import type { Entry } from './entries.ts';
import type { InstanceState } from './state.ts';

/** Shedding waits for the upper mark and goes down to the lower, so that it is rare. */
const SHED_ABOVE = 56 * 1024;
const SHED_TO = 40 * 1024;
/** Nothing reads the state in the middle of an import, so there shedding only has to bound memory. */
const BATCH_LENGTH = 512 * 1024;
const REQUEST_OVERHEAD = 100;
const STEP_OVERHEAD = 50;
/** The user's words in so many exchanges fit in a capsule as they are. */
const UNWEIGHED = 40;
/** Of each kind of the agent's own talk, a request keeps the first and the newest few. */
const MAX_OF_A_KIND = 5;
const MAX_STEPS = 200;

type Placed = Pick<Entry, 'at' | 'turn'>;

export function newRequest(instance: InstanceState, { at, turn: id }: Placed, text: string): Request {
  const turn = ++instance.turns;
  const request: Request = {
    turn,
    at,
    text,
    status: 'open',
    host_offset: instance.prompt_bytes,
    ...(id && { id }),
  };
  instance.requests.push(request);
  instance.talk.is_unrecorded = false;
  return request;
}

/** The request in whose turn something happened. A turn that no person began belongs to the latest. */
export function requestOf({ requests, talk }: InstanceState, { turn }: Placed): Request | undefined {
  const isOfTurn = ({ id, steps }: Request): boolean =>
    id === turn || Boolean(steps?.some((step) => step.id === turn));
  return (
    (turn === undefined ? undefined : requests.findLast(isOfTurn)) ??
    (talk.is_unrecorded ? undefined : requests.at(-1))
  );
}

export function addStep(instance: InstanceState, entry: Placed, body: Omit<Step, 'at'>): void {
  const known = requestOf(instance, entry);
  // A prompt that was not recorded has been counted already.
  if (!known && instance.talk.is_unrecorded) instance.turns--;
  const request = known ?? newRequest(instance, entry, '');
  const step: Step = {
    at: entry.at,
    ...body,
    ...(entry.turn && entry.turn !== request.id && { id: entry.turn }),
  };
  const steps = request.steps ?? [];
  const last = steps.at(-1);
  // A hook that the host does not wait for may come after the reply.
  const isLate =
    last?.kind === 'reply' && last.id === step.id && request.status === 'ended' && isDecision(step);
  const alike = step.said || isDecision(step) ? [] : steps.filter(({ kind }) => kind === step.kind);
  const surplus = alike.length >= MAX_OF_A_KIND ? alike[1] : undefined;
  request.steps = steps
    .toSpliced(isLate ? -1 : steps.length, 0, step)
    .filter((each) => each !== surplus)
    .slice(-MAX_STEPS);
}

/** Takes out the turns that the model does not have, or with `text` one message that was taken back. */
export function withdraw(instance: InstanceState, turns: string[], text?: string): void {
  const { talk, requests } = instance;
  const isGone = (id: string | undefined): boolean => id !== undefined && turns.includes(id);
  if (text !== undefined) {
    const isIt = ({ kind, said }: Step): boolean => kind === 'aside' && said === text;
    const holder = requests.findLast(({ steps }) => steps?.some(isIt));
    if (holder?.steps) holder.steps.splice(holder.steps.findLastIndex(isIt), 1);
    else instance.requests = requests.filter((request) => !(isGone(request.id) && request.text === text));
    return;
  }
  const replies = (): number => instance.requests.flatMap(({ steps = [] }) => steps).filter(isReply).length;
  const repliesBefore = replies();
  const latest = requests.at(-1);
  if (latest && talk.reopened && isGone(talk.reopened.id)) {
    Object.assign(latest, { status: talk.reopened.status, stopped: talk.reopened.stopped });
  }
  if (latest && isGone(latest.id)) {
    talk.narration = [];
    if (latest.turn === instance.turns) instance.turns--;
  }
  instance.requests = requests
    .filter(({ id }) => !isGone(id))
    .map((request) =>
      request.steps ? { ...request, steps: request.steps.filter(({ id }) => !isGone(id)) } : request,
    );
  if (replies() === repliesBefore) return;
  const reply = instance.requests.flatMap(({ steps = [] }) => steps).findLast(isReply)?.data ?? null;
  instance.turn_summary = reply;
  talk.answerable = reply;
}

function isReply({ kind }: Step): boolean {
  return kind === 'reply';
}

export function boundRequests(instance: InstanceState): void {
  const { talk, requests } = instance;
  if (talk.batched === undefined) {
    weigh(instance);
    shed(instance);
    return;
  }
  const latest = requests.at(-1);
  talk.batched += latest ? cost(latest) : 0;
  if (talk.batched < BATCH_LENGTH) return;
  talk.batched = 0;
  shed(instance);
}

/** Starts or ends the entries that an import added. */
export function markBatch(instance: InstanceState, begins: boolean): void {
  const { talk } = instance;
  if (begins) talk.batched ??= 0;
  else if (talk.batched !== undefined) {
    delete talk.batched;
    shed(instance);
    weigh(instance);
  }
}

function weigh({ requests }: InstanceState): void {
  if (requests.length <= UNWEIGHED) return;
  for (const request of requests.slice(0, -1)) request.weight ??= weightOf(request);
}

function shed(instance: InstanceState): void {
  const { requests } = instance;
  if (requests.reduce((sum, request) => sum + cost(request), 0) <= SHED_ABOVE) return;
  instance.requests = selectWords(requests, { maxBytes: SHED_TO, cost });
  countOmitted(instance.omitted, 'requests', requests.length - instance.requests.length);
}

/** In characters, which are cheaper to count than bytes, and as many are needed to say a thing in any script. */
function cost(request: Request): number {
  return lengthOf(request) + REQUEST_OVERHEAD + STEP_OVERHEAD * (request.steps?.length ?? 0);
}
