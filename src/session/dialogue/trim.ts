import { clip } from '#base/text/clip';
import type { Fitter } from '#base/text/fit';
import { askOf } from './nudge.ts';
import { isDecision, type Request, type Step } from './schema.ts';
import { lengthOf, selectWords, wordsFitter } from './select.ts';

type Cost = (request: Request) => number;

const NEWEST = 5;
const OPENING_BYTES = 160;
/** Beyond this a prompt is mostly a paste, and only choosing by sentence finds what was typed in it. */
const LONG_LENGTH = 2000;
const LONG_TO_BYTES = 800;
/** The rest of the room goes to the agent's side of the newest exchanges. */
const SHARE_OF_WORDS = 0.85;

/**
 * Fits the dialogue without judging a sentence, so that a checkpoint costs little more in a long session than in a new
 * one. It goes by whole exchanges and by the `weight` that the fold gave each. Where that cannot keep the newest and
 * the first, `selectWords` has to.
 */
export function trimFitter(requests: Request[], cost: Cost): Fitter<Request[]> {
  const bySentence = wordsFitter(requests, { cost });
  return (maxBytes) => {
    const fitted = bySentence(maxBytes);
    if (fitted.whole) return fitted;
    return {
      get value() {
        return trim(requests, maxBytes, cost) ?? fitted.value;
      },
      bytes: fitted.bytes,
      whole: false,
    };
  };
}

function trim(requests: Request[], maxBytes: number, cost: Cost): Request[] | undefined {
  const kept = new Map<Request, { form: Request; bytes: number }>();
  let used = 0;
  const keep = (request: Request, form: Request, limit: number): boolean => {
    const held = kept.get(request)?.bytes ?? 0;
    const bytes = used - held + lengthOf(form) > limit ? Number.POSITIVE_INFINITY : cost(form);
    if (used - held + bytes > limit) return false;
    kept.set(request, { form, bytes });
    used += bytes - held;
    return true;
  };
  const first = requests.find(askOf);
  const isVital = (request: Request, at: number): boolean =>
    request === first ||
    request.weight === undefined ||
    request.status === 'handed_over' ||
    at >= requests.length - NEWEST;
  const limit = SHARE_OF_WORDS * maxBytes;
  if (!requests.filter(isVital).every((request) => keep(request, wordsOf(request), limit))) return undefined;
  const newestFirst = requests.toReversed();
  const others = newestFirst
    .filter((request) => !kept.has(request))
    .sort((a, b) => (b.weight ?? 0) - (a.weight ?? 0));
  for (const request of others) {
    const words = wordsOf(request);
    const [form] =
      lengthOf(words) > LONG_LENGTH ? selectWords([words], { maxBytes: LONG_TO_BYTES, cost }) : [words];
    // Stop at the first that does not fit, or a lighter exchange could be kept without the heavier one that reverses it.
    if (form && !keep(request, form, limit)) break;
  }
  const shown = newestFirst.filter((request) => kept.has(request));
  for (const request of shown.slice(0, NEWEST)) keep(request, request, maxBytes);
  for (const request of shown.filter((each) => kept.get(each)?.form !== each)) {
    if (!keep(request, wordsOf(request, true), maxBytes)) break;
  }
  for (const request of shown) if (!keep(request, request, maxBytes)) break;
  return requests.flatMap((request) => kept.get(request)?.form ?? []);
}

/** The user's side of an exchange, and `withReply` how the reply began. */
function wordsOf({ steps = [], ...request }: Request, withReply = false): Request {
  const isKept = (step: Step): boolean =>
    isDecision(step) ||
    step.kind === 'aside' ||
    step.kind === 'paste' ||
    (withReply && step.kind === 'reply');
  const short = steps
    .filter(isKept)
    .map((step) =>
      step.data && step.kind !== 'plan_approved' ? { ...step, data: clip(step.data, OPENING_BYTES) } : step,
    );
  return short.length > 0 ? { ...request, steps: short } : request;
}
