import type { Sentence } from './analyse.ts';
import { isOffer } from './answered.ts';
import { bestFirst, contextOf, decisionsOf, everySentence, opening, outline, partsOf } from './context.ts';
import type { Excerpt, Part, Pick } from './excerpt.ts';
import { QUESTION } from './gist.ts';
import { opensWithVerdict } from './nudge.ts';
import { offers } from './offers.ts';
import { Purse } from './purse.ts';
import { rankSentences } from './ranking.ts';
import type { Request } from './schema.ts';

export interface Selection {
  maxBytes: number;
  /** What an exchange costs where it is going, with its texts as given. Grows with them. */
  cost(request: Request): number;
  /** Requests whose prompts the reader still has. They are quoted only to place a reply, or to reverse something. */
  skip?(request: Request): boolean;
}

/** Parts of the budget. */
const SHARES = { lastWords: 0.1, plan: 0.12, firstRules: 0.5, decisions: 0.25, agreements: 0.1 };
/** The newest exchanges are young: one for each so many bytes of the budget, up to a limit. */
const MAX_YOUNG = 40;
const BYTES_PER_EXCHANGE = 450;
const SHORT_PROMPT_LENGTH = 200;
const SHORT_ANSWER_LENGTH = 60;
const LAST_LINES = 3;
const RECENT_EXCHANGES = 3;

/** Spends the budget on sentences, in the order of their importance. `shares` are served first. */
export function choose(
  excerpts: Excerpt[],
  shares: Map<Excerpt, number>,
  { maxBytes, skip }: Selection,
): Request[] {
  const typed = excerpts.flatMap(({ parts }) => parts.filter((part) => part.isTyped));
  const { prompts, rules, worth, reversalsOf } = rankSentences(
    typed,
    typed.map(({ excerpt }) => excerpt.request.turn),
  );
  const sentencesOf = new Map(typed.map((part, at) => [part, prompts[at] ?? []]));
  const pickOf = ({ request, index }: Sentence): Pick => [
    typed[request] as Part,
    index - (prompts[request]?.[0]?.index ?? 0),
  ];
  const sentenceAt = ([part, place]: Pick): Sentence | undefined => sentencesOf.get(part)?.[place];
  const newestFirst = excerpts.toReversed();
  const young = new Set(newestFirst.slice(0, Math.min(MAX_YOUNG, Math.floor(maxBytes / BYTES_PER_EXCHANGE))));
  const latestTurn = newestFirst[0]?.request.turn ?? 0;
  const purse = new Purse(maxBytes, (pick) => {
    const sentence = sentenceAt(pick);
    const [part] = pick;
    // Of an old exchange, a rule may be all that is left. A young one is there in outline or not at all.
    const rest =
      part.isTyped && part.kept.size === 1 && young.has(part.excerpt) && !shares.has(part.excerpt)
        ? outline(part.excerpt, isHeld(part))
        : [];
    const isRecent = latestTurn - part.excerpt.request.turn < MAX_YOUNG;
    const whole =
      isRecent && part.isTyped && part.kept.size === 1 && part.text.length < SHORT_PROMPT_LENGTH
        ? everySentence(part)
        : [];
    return [...contextOf(pick), ...whole, ...rest, ...(sentence ? reversalsOf(sentence).map(pickOf) : [])];
  });
  const isHeld = ({ excerpt, field, step }: Part): boolean =>
    (field === 'text' || step?.kind === 'aside') && (skip?.(excerpt.request) ?? false);
  const owed = rules.map(pickOf).filter(([part]) => !isHeld(part));
  const alone = (pick: Pick): Pick[] => [pick];
  // A question is never without its answer, however much it reads like a rule.
  const asRule = (pick: Pick): Pick[] =>
    QUESTION.test(pick[0].sentence(pick[1])) ? [pick, ...outline(pick[0].excerpt)] : [pick];

  const served = [...shares].map(([excerpt, share]) => ({
    excerpt,
    gist: gistOf(excerpt, owed, (pick) => sentenceAt(pick)?.rule ?? 0),
    limit: share * maxBytes,
  }));
  const serve = (times: number): void => {
    for (const { excerpt, gist, limit } of served) purse.keepEach(gist, alone, times * limit - excerpt.bytes);
  };
  for (const { gist } of served) gist.some((pick) => purse.keep([pick]));
  serve(1);
  const [lastWords] = newestFirst
    .slice(0, 2)
    .flatMap((excerpt) => partsOf(excerpt, 'reply', 'message').reverse());
  if (lastWords) purse.keepEach(bestFirst(lastWords), alone, SHARES.lastWords * maxBytes);
  const [plan] = newestFirst.flatMap((excerpt) => partsOf(excerpt, 'plan_approved').reverse());
  if (plan) purse.keepEach(bestFirst(plan), alone, SHARES.plan * maxBytes);

  purse.keepEach(owed, asRule, SHARES.firstRules * maxBytes);
  const decisions = newestFirst.flatMap((excerpt) => decisionsOf(excerpt).reverse());
  purse.keepEach(decisions, (group) => group, SHARES.decisions * maxBytes);
  const agreements = newestFirst.filter(({ request }) => isAgreement(request));
  const answer = ({ parts }: Excerpt): Pick[] =>
    parts.filter(({ field }) => field === 'text').flatMap(opening);
  purse.keepEach(agreements, answer, SHARES.agreements * maxBytes);
  const unheld = newestFirst.filter(({ request }) => !skip?.(request));
  purse.keepEach(unheld.slice(0, RECENT_EXCHANGES), (excerpt) => outline(excerpt));
  purse.keepEach(owed, asRule);
  serve(1.5);

  const worthOfTyped = (pick: Pick): number => worth[sentenceAt(pick)?.index ?? -1] ?? 0;
  purse.keepEach(offers(excerpts, { worthOfTyped, isHeld, asRule, room: purse.room }), (offer) => offer());
  return excerpts.flatMap((excerpt) => excerpt.quote() ?? []);
}

/** What stands for a request, best first: its ask, its end, what was added, its rules, its last lines, and the rest. */
function gistOf(excerpt: Excerpt, rules: Pick[], likeness: (pick: Pick) => number): Pick[] {
  const isPasted = ([part, place]: Pick): boolean => part.isPasted(place);
  const sentences = excerpt.parts.filter(({ field }) => field === 'text').flatMap(everySentence);
  const typed = sentences.filter((pick) => !isPasted(pick));
  const ownRules = rules.filter(([part]) => part.excerpt === excerpt);
  const pastes = partsOf(excerpt, 'paste').flatMap(bestFirst);
  return [
    ...typed.slice(0, 1),
    ...sentences.slice(-1),
    ...typed.slice(1, 2),
    ...typed.slice(-2),
    ...outline(excerpt),
    ...ownRules.slice(0, LAST_LINES),
    ...sentences.filter(isPasted).slice(-LAST_LINES).reverse(),
    ...ownRules,
    ...sentences.slice(0, 1),
    // A long brief is doubted as a source of rules, but its own best lines are its orders.
    ...typed.toSorted((a, b) => likeness(b) - likeness(a)).slice(0, typed.length >> 3),
    ...typed,
    ...(typed.length > LAST_LINES ? pastes.slice(0, LAST_LINES) : pastes),
  ];
}

/** A prompt that settles what the agent asked or proposed. */
function isAgreement({ asked, text }: Request): boolean {
  return (
    asked !== undefined && isOffer(asked) && (opensWithVerdict(text) || text.length < SHORT_ANSWER_LENGTH)
  );
}
