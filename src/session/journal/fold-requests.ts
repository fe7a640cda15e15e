import { byteLength } from '#base/text/clip';
import { isNudge } from '../dialogue/nudge.ts';
import { selectWords } from '../dialogue/select.ts';
import { countOmitted, type Request } from '../work.ts';
import type { EntryOf } from './entries.ts';
import type { InstanceState } from './state.ts';

/** Shedding waits for the upper mark and goes down to the lower, so that it is rare. */
const SHED_ABOVE_BYTES = 64 * 1024;
const SHED_TO_BYTES = 40 * 1024;
const REQUEST_OVERHEAD_BYTES = 100;

export function addPrompt(instance: InstanceState, { at, text, bytes }: EntryOf<'prompt'>): void {
  const host_offset = instance.prompt_bytes;
  instance.prompt_bytes += bytes;
  instance.turns++;
  const latest = instance.requests.at(-1);
  if (text !== undefined && isNudge(text)) {
    // It carries on the request before it.
    if (latest) latest.status = 'open';
    return;
  }
  if (latest?.status === 'open') latest.status = 'interrupted';
  if (text === undefined) return;
  instance.requests.push({ turn: instance.turns, at, text, status: 'open', host_offset });
  boundRequests(instance);
}

export function endTurn(instance: InstanceState): void {
  const latest = instance.requests.at(-1);
  if (!latest) return;
  // A turn that only loads a checkpoint leaves its request as it was. Inherited edits have no time.
  const wasTakenUp = latest.status === 'handed_over' && instance.edits.some(({ at }) => at > latest.at);
  if (latest.status === 'open' || wasTakenUp) latest.status = 'ended';
}

export function boundRequests(instance: InstanceState): void {
  const { requests } = instance;
  const cost = ({ text }: Request): number => byteLength(text) + REQUEST_OVERHEAD_BYTES;
  if (requests.reduce((sum, request) => sum + cost(request), 0) <= SHED_ABOVE_BYTES) return;
  instance.requests = selectWords(requests, { maxBytes: SHED_TO_BYTES, cost });
  countOmitted(instance.omitted, 'requests', requests.length - instance.requests.length);
}
