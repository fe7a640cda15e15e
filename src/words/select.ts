import { GAP } from '../text/clip.ts';
import type { Request } from '../work/schema.ts';
import type { Sentence } from './analyse.ts';
import { Excerpt } from './excerpt.ts';
import { type Ranking, rankSentences } from './ranking.ts';

export interface Selection {
  maxBytes: number;
  /** What a request costs where it is going, with its text as given. Grows with the text. */
  cost(request: Request): number;
  /** Requests that need no quoting here. They are quoted only to reverse something that is. */
  skip?(request: Request): boolean;
}

/** The parts of the budget that these requests may take before any rule from another is served. */
const SHARES = { latest: 0.25, first: 0.15, handedOver: 0.2 };
const MAX_SENTENCE_BYTES = 420;
const LAST_LINES = 3;
/** Once this many sentences of one kind were tried in vain, the room is as good as used. */
const MAX_MISSES = 60;

/**
 * The user's words that fit in `maxBytes`: requests in their order, verbatim but for `GAP` where sentences
 * were left out. The first request, the latest and any that was handed over are served first, then whatever
 * tells the agent how to work. A sentence comes with the later ones that may reverse it, or not at all.
 */
export function selectWords(requests: Request[], selection: Selection): Request[] {
  const { maxBytes, cost, skip } = selection;
  const total = (list: Request[]): number => list.reduce((sum, request) => sum + cost(request), 0);
  const wanted = requests.filter((request) => !skip?.(request));
  if (wanted.length === 0 || maxBytes <= 0) return [];
  if (wanted.length === requests.length && total(wanted) <= maxBytes) return wanted;

  const shares = sharesOf(wanted);
  const ranking = rank(requests, shares, maxBytes);
  // Choosing adds up the cost of pieces. Where the whole costs more than its pieces, choose again with less.
  for (let room = maxBytes; room > 0; ) {
    const chosen = choose(requests, ranking, shares, { ...selection, maxBytes: room });
    const bytes = total(chosen);
    if (bytes <= maxBytes) return chosen;
    room = Math.floor(room * Math.min(0.97, maxBytes / bytes));
  }
  return [];
}

/** About how much of `maxBytes` the probable rules need, with the requests that are served before them. */
export function essentialBytes(requests: Request[], { maxBytes, cost, skip }: Selection): number {
  const shares = sharesOf(requests.filter((request) => !skip?.(request)));
  let bytes = 0;
  for (const [request, share] of shares) bytes += Math.min(cost(request), share * maxBytes);
  for (const { request: at, text } of rank(requests, shares, maxBytes).rules) {
    const request = requests[at] as Request;
    if (!skip?.(request)) bytes += cost({ ...request, text: GAP + text + GAP });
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

function choose(
  requests: Request[],
  { prompts, rules, others, pasted, reversalsOf }: Ranking,
  shares: Map<Request, number>,
  { maxBytes, cost, skip }: Selection,
): Request[] {
  const excerpts = requests.map((request, at) => new Excerpt(request, prompts[at] ?? [], cost));
  const excerptOf = ({ request }: Sentence): Excerpt => excerpts[request] as Excerpt;
  const skipped = requests.map((request) => skip?.(request));
  let room = maxBytes;
  let misses = 0;

  /** Keeps a sentence with all its reversals, or nothing. Its own request may grow to `limit`. */
  const keep = (first: Sentence, limit: number): boolean => {
    const group = new Set([first]);
    const added: Sentence[] = [];
    // A Set's iterator also visits what is added while it runs.
    for (const sentence of group) {
      if (excerptOf(sentence).has(sentence)) continue;
      // Pricing is the slow part, and at best a sentence saves the gap that it fills.
      const mayFit = sentence.text.length <= room + GAP.length;
      if (mayFit) {
        room -= excerptOf(sentence).toggle(sentence);
        added.push(sentence);
      }
      if (!mayFit || room < 0 || (sentence === first && excerptOf(sentence).bytes > limit)) {
        for (const undone of added.reverse()) room -= excerptOf(undone).toggle(undone);
        misses += Math.max(1, added.length);
        return false;
      }
      for (const reversal of reversalsOf(sentence)) group.add(reversal);
    }
    return true;
  };
  /** Tries each in turn, or only until `enough` are kept. Tells whether none had to be left out. */
  const keepEach = (sentences: Sentence[], limit = maxBytes, enough = sentences.length): boolean => {
    misses = 0;
    let kept = 0;
    for (const sentence of sentences) {
      if (misses >= MAX_MISSES || kept === enough) break;
      if (!skipped[sentence.request] && keep(sentence, limit)) kept++;
    }
    return misses === 0;
  };

  const served = [...shares].map(([request, share]) => {
    const { sentences } = excerpts[requests.indexOf(request)] as Excerpt;
    return { gist: gistOf(sentences, rules), limit: share * maxBytes };
  });
  for (const { gist } of served) keepEach(gist, maxBytes, 1);
  for (const { gist, limit } of served) keepEach(gist, limit);
  keepEach(rules);
  for (const { gist, limit } of served) keepEach(gist, 2 * limit);
  // A stray line of an old log is not worth the last few bytes.
  if (keepEach(others)) keepEach(pasted);
  return excerpts.flatMap((excerpt) => excerpt.quote() ?? []);
}

/** What stands for a request, best first: its ask, its end, its rules, its last lines, and the rest of what was typed. */
function gistOf(sentences: Sentence[], rules: Sentence[]): Sentence[] {
  const typed = sentences.filter(({ pasted }) => !pasted);
  const pasted = sentences.filter(({ pasted }) => pasted);
  const ownRules = rules.filter(({ request }) => request === sentences[0]?.request);
  return [
    ...new Set([
      ...typed.slice(0, 1),
      ...sentences.slice(-1),
      ...typed.slice(1, 2),
      ...typed.slice(-2),
      ...ownRules.slice(0, LAST_LINES),
      ...pasted.slice(-LAST_LINES).reverse(),
      ...ownRules,
      ...sentences.slice(0, 1),
      ...typed,
    ]),
  ];
}
