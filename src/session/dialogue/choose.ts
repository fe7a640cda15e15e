import { GAP } from '#base/text/clip';
import type { Request } from '../work.ts';
import type { Sentence } from './analyse.ts';
import { Excerpt } from './excerpt.ts';
import type { Ranking } from './ranking.ts';

export interface Selection {
  maxBytes: number;
  /** What a request costs where it is going, with its text as given. Grows with the text. */
  cost(request: Request): number;
  /** Requests that need no quoting here. They are quoted only to reverse something that is. */
  skip?(request: Request): boolean;
}

const LAST_LINES = 3;
/** Once this many sentences of one kind were tried in vain, the room is as good as used. */
const MAX_MISSES = 60;

/** Spends the budget on sentences, in the order of their importance. `shares` are served first. */
export function choose(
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
