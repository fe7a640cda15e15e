import type { Fitter } from '#base/text/fit';
import { choose, type Selection } from './choose.ts';
import { Excerpt } from './excerpt.ts';
import { MAX_SENTENCE_BYTES } from './gist.ts';
import { askOf } from './nudge.ts';
import type { Request } from './schema.ts';

/** The parts of the budget that these requests may take before any rule from another is served. */
const SHARES = { latest: 0.25, first: 0.15, handedOver: 0.2 };

/**
 * The dialogue that fits in `maxBytes`: exchanges in their order, verbatim but for `GAP` where sentences were left
 * out. The first request, the latest and any that was handed over are served first, then rules and decisions, then
 * other exchanges. A sentence comes with what it answers and with the later ones that may reverse it, or not at all.
 */
export function selectWords(requests: Request[], selection: Selection): Request[] {
  const { maxBytes, cost, skip } = selection;
  if (requests.length === 0 || maxBytes <= 0) return [];
  if (!requests.some((request) => skip?.(request)) && fitsIn(requests, cost)(maxBytes)) return requests;

  const shares = sharesOf(requests.filter((request) => !skip?.(request)));
  // Choosing adds up the cost of pieces. Where the whole costs more than its pieces, choose again with less.
  for (let room = maxBytes; room > 0; ) {
    const excerpts = requests.map(
      (request) =>
        new Excerpt(request, cost, shares.has(request) ? sentenceBytesWithin(maxBytes) : MAX_SENTENCE_BYTES),
    );
    const served = [...shares].map(
      ([request, share]) => [excerpts[requests.indexOf(request)] as Excerpt, share] as const,
    );
    const chosen = choose(excerpts, new Map(served), { ...selection, maxBytes: room });
    const bytes = totalCost(chosen, cost);
    if (bytes <= maxBytes) return chosen;
    room = Math.floor(room * Math.min(0.97, maxBytes / bytes));
  }
  return [];
}

/** `selectWords` for `fitParts`. A selection fills whatever room it gets, so only the last round's has to be made. */
export function wordsFitter(requests: Request[], pricing: Omit<Selection, 'maxBytes'>): Fitter<Request[]> {
  const { cost, skip } = pricing;
  const wanted = requests.filter((request) => !skip?.(request) || request.steps || request.asked);
  const allFit = fitsIn(wanted, cost);
  return (maxBytes) => {
    if (maxBytes > 0 && allFit(maxBytes)) {
      const value = selectWords(requests, { ...pricing, maxBytes });
      const bytes = totalCost(value, cost);
      // A reversal from a request that is skipped may have taken another sentence's place.
      return { value, bytes, whole: wanted.length === requests.length || 2 * bytes <= maxBytes };
    }
    return {
      get value() {
        return selectWords(requests, { ...pricing, maxBytes });
      },
      bytes: Math.max(0, maxBytes),
      whole: requests.length === 0,
    };
  };
}

/** Of all the texts in an exchange. */
export function lengthOf({ text, asked = '', steps = [] }: Request): number {
  return steps.reduce(
    (sum, { data = '', said = '' }) => sum + data.length + said.length,
    text.length + asked.length,
  );
}

function fitsIn(requests: Request[], cost: Selection['cost']): (maxBytes: number) => boolean {
  // Lengths are much cheaper than prices, and settle it for a long session.
  const length = requests.reduce((sum, request) => sum + lengthOf(request), 0);
  let bytes = 0;
  let priced = 0;
  return (maxBytes) => {
    while (length <= maxBytes && bytes <= maxBytes && priced < requests.length)
      bytes += cost(requests[priced++] as Request);
    return length <= maxBytes && bytes <= maxBytes;
  };
}

function totalCost(requests: Request[], cost: Selection['cost']): number {
  return requests.reduce((sum, request) => sum + cost(request), 0);
}

function sharesOf(requests: Request[]): Map<Request, number> {
  const shares = new Map<Request, number>();
  const give = (request: Request | undefined, share: number): unknown =>
    request && shares.set(request, share + (shares.get(request) ?? 0));
  // After a bare "yes", the request that is being worked on is an earlier one.
  give(requests.at(-1), SHARES.latest / 2);
  give(requests.findLast(askOf) ?? requests.at(-1), SHARES.latest / 2);
  give(requests.find(askOf), SHARES.first);
  const handedOver = requests.filter(({ status }) => status === 'handed_over').reverse();
  for (const request of handedOver) give(request, SHARES.handedOver / handedOver.length);
  return shares;
}

/** A small budget needs smaller pieces to show something of each request that has a share. */
function sentenceBytesWithin(maxBytes: number): number {
  if (maxBytes >= 1200) return MAX_SENTENCE_BYTES;
  return maxBytes >= 400 ? 130 : 40;
}
