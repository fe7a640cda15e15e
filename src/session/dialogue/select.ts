import { byteLength } from '#base/text/clip';
import type { Fitter } from '#base/text/fit';
import type { Request } from '../work.ts';
import { choose, type Selection } from './choose.ts';
import { type Ranking, rankSentences } from './ranking.ts';

/** The parts of the budget that these requests may take before any rule from another is served. */
const SHARES = { latest: 0.25, first: 0.15, handedOver: 0.2 };
const MAX_SENTENCE_BYTES = 420;
/** A label and two gaps. */
const RULE_OVERHEAD_BYTES = 24;

/**
 * The user's words that fit in `maxBytes`: requests in their order, verbatim but for `GAP` where sentences
 * were left out. The first request, the latest and any that was handed over are served first, then whatever
 * tells the agent how to work. A sentence comes with the later ones that may reverse it, or not at all.
 */
export function selectWords(requests: Request[], selection: Selection): Request[] {
  const { maxBytes, cost, skip } = selection;
  const wanted = requests.filter((request) => !skip?.(request));
  if (wanted.length === 0 || maxBytes <= 0) return [];
  if (wanted.length === requests.length && allFit(wanted, maxBytes, cost)) return wanted;

  const shares = sharesOf(wanted);
  const ranking = rank(requests, shares, maxBytes);
  // Choosing adds up the cost of pieces. Where the whole costs more than its pieces, choose again with less.
  for (let room = maxBytes; room > 0; ) {
    const chosen = choose(requests, ranking, shares, { ...selection, maxBytes: room });
    const bytes = totalCost(chosen, cost);
    if (bytes <= maxBytes) return chosen;
    room = Math.floor(room * Math.min(0.97, maxBytes / bytes));
  }
  return [];
}

/** `selectWords` for `fitParts`. A selection fills whatever room it gets, so only the last round's has to be made. */
export function wordsFitter(requests: Request[], pricing: Omit<Selection, 'maxBytes'>): Fitter<Request[]> {
  const { cost, skip } = pricing;
  const wanted = requests.filter((request) => !skip?.(request));
  return (maxBytes, only) => {
    if (maxBytes <= 0 || allFit(wanted, maxBytes, cost)) {
      const value = selectWords(requests, { ...pricing, maxBytes });
      const kept = new Map(value.map(({ turn, text }) => [turn, text]));
      const whole = wanted.every(({ turn, text }) => kept.get(turn) === text);
      return { value, bytes: totalCost(value, cost), whole };
    }
    const bytes = only ? essentialBytes(requests, { ...pricing, maxBytes }) : maxBytes;
    return {
      get value() {
        return selectWords(requests, { ...pricing, maxBytes: bytes });
      },
      bytes,
      whole: false,
    };
  };
}

function allFit(requests: Request[], maxBytes: number, cost: Selection['cost']): boolean {
  // Lengths are much cheaper than prices, and settle it for a long session.
  const length = requests.reduce((sum, { text }) => sum + text.length, 0);
  return length <= maxBytes && totalCost(requests, cost) <= maxBytes;
}

function totalCost(requests: Request[], cost: Selection['cost']): number {
  return requests.reduce((sum, request) => sum + cost(request), 0);
}

/** About how much of `maxBytes` the probable rules need, with the requests that are served before them. */
function essentialBytes(requests: Request[], { maxBytes, cost, skip }: Selection): number {
  const shares = sharesOf(requests.filter((request) => !skip?.(request)));
  let bytes = 0;
  for (const [request, share] of shares) bytes += Math.min(cost(request), share * maxBytes);
  for (const { request: at, text } of rank(requests, shares, maxBytes).rules) {
    const request = requests[at] as Request;
    if (!skip?.(request)) bytes += byteLength(text) + RULE_OVERHEAD_BYTES;
    if (bytes >= maxBytes) return maxBytes;
  }
  return Math.ceil(bytes);
}

function rank(requests: Request[], shares: Map<Request, number>, maxBytes: number): Ranking {
  return rankSentences(
    requests.map((request) => ({
      text: request.text,
      maxSentenceBytes: shares.has(request) ? sentenceBytesWithin(maxBytes) : MAX_SENTENCE_BYTES,
    })),
  );
}

function sharesOf(requests: Request[]): Map<Request, number> {
  const shares = new Map<Request, number>();
  const give = (request: Request | undefined, share: number): unknown =>
    request && shares.set(request, share + (shares.get(request) ?? 0));
  give(requests.at(-1), SHARES.latest);
  give(requests[0], SHARES.first);
  const handedOver = requests.filter(({ status }) => status === 'handed_over').reverse();
  for (const request of handedOver) give(request, SHARES.handedOver / handedOver.length);
  return shares;
}

/** A small budget needs smaller pieces to show something of each request that has a share. Few sizes, for the cache. */
function sentenceBytesWithin(maxBytes: number): number {
  if (maxBytes >= 1200) return MAX_SENTENCE_BYTES;
  return maxBytes >= 400 ? 130 : 40;
}
