import { bestFirst, decisionsOf, everySentence, outline, partsOf, worthIn } from './context.ts';
import type { Excerpt, Part, Pick } from './excerpt.ts';
import { isDecision, type Step } from './schema.ts';
import { ORDINARY } from './worth.ts';

interface Circumstances {
  worthOfTyped(pick: Pick): number;
  /** The reader still has this text. */
  isHeld(part: Part): boolean;
  /** A sentence that may be a rule, with its answer if it is a question. */
  asRule(pick: Pick): Pick[];
  room: number;
}

/** Gives the sentences to keep, as things stand when its turn comes. */
type Offer = () => Pick[];

/** Scores are on the scale of the agent's sentences: a reply's lead has about 3, a conclusion within it about 2. */
const EXCHANGE = 2.5;
const DECISION = 4.5;
const MORE_TYPED = 1.5;
const MAYBE_RULE = 1.9;
const TYPED_SENTENCES = 6;
const PASTED = -4;
/** What the newest exchange gains, and after how many exchanges that has halved. */
const RECENCY = 2;
const HALF_LIFE = 6;
/** For each step of log-odds by which a sentence is more like a rule than an ordinary one. */
const LIKE_A_RULE = 0.8;
/** One text's tenth best sentence should not beat another's second. */
const CROWDED = -0.7;
const BY_KIND: Partial<Record<Step['kind'], number>> = {
  report: -1,
  paste: -2,
  plan_rejected: -3,
  message: -0.5,
};
/** Text beyond so many times the room, counting from the newest, is not looked at. */
const REACH = 12;
/** A reply this short, such as "Done.", is no reason to quote a prompt that the reader has. */
const TRIVIAL_REPLY_LENGTH = 20;

/** What the remaining room may be spent on, best first: further exchanges, and more of those that are shown. */
export function offers(excerpts: Excerpt[], circumstances: Circumstances): Offer[] {
  const scored: { score: number; offer: Offer }[] = [];
  const quoted = new Set<string>();
  let reach = REACH * circumstances.room;
  for (const [age, excerpt] of excerpts.toReversed().entries()) {
    const recency = RECENCY * 0.5 ** (age / HALF_LIFE) - age / 1000;
    const add = (score: number, offer: Offer): unknown => scored.push({ score: score + recency, offer });
    const entry = addTyped(excerpt, circumstances, add);
    const next = excerpts[excerpts.length - age];
    for (const part of excerpt.parts.filter(({ field }) => field === 'data')) {
      reach -= part.text.length;
      if (reach < 0) break;
      for (const [rank, pick] of bestFirst(part).entries()) {
        const sentence = part.sentence(pick[1]);
        const worth =
          Math.max(PASTED, worthIn(part)[pick[1]] as number) + (BY_KIND[part.step?.kind ?? 'reply'] ?? 0);
        const isRepeat = quoted.has(sentence) && sentence.length > TRIVIAL_REPLY_LENGTH;
        quoted.add(sentence);
        const isShownNext = (): boolean => Boolean(next?.isShown && next.request.asked?.includes(sentence));
        add(Math.min(entry, worth + CROWDED * Math.log(1 + rank) + (isRepeat ? PASTED : 0)), () =>
          excerpt.isShown && !isShownNext() ? [pick] : [],
        );
      }
    }
  }
  return scored.sort((a, b) => b.score - a.score).map(({ offer }) => offer);
}

/** Offers the exchange itself and the user's words in it. Gives the score at which it comes in. */
function addTyped(
  excerpt: Excerpt,
  { worthOfTyped, isHeld, asRule }: Circumstances,
  add: (score: number, offer: Offer) => void,
): number {
  const typed = excerpt.parts.filter((part) => part.isTyped);
  const isBrief = typed.some(isHeld);
  const likeness = (pick: Pick): number => LIKE_A_RULE * Math.min(-ORDINARY, worthOfTyped(pick) - ORDINARY);
  const sentences = typed.filter((part) => !isHeld(part)).flatMap(everySentence);
  const entry = EXCHANGE;
  const tells = partsOf(excerpt, 'reply', 'message', 'report').some(
    ({ text }) => text.length > TRIVIAL_REPLY_LENGTH,
  );
  if (!isBrief || tells || excerpt.request.asked) add(entry, () => outline(excerpt, isBrief));
  if (excerpt.request.steps?.some(isDecision))
    for (const group of decisionsOf(excerpt).reverse()) add(DECISION, () => group);
  for (const [rank, pick] of sentences.sort((a, b) => likeness(b) - likeness(a)).entries()) {
    const [part, place] = pick;
    // A message of very many sentences is probably a document, so its lower-ranked ones count for less.
    const crowding = CROWDED * Math.log(Math.max(1, rank / TYPED_SENTENCES)) * 2;
    if (likeness(pick) > 0) add(MAYBE_RULE + likeness(pick) + crowding, () => asRule(pick));
    // Of a log, the end says most.
    const score = part.isPasted(place) ? PASTED + place / part.spans.length : MORE_TYPED + crowding;
    add(score, () => (excerpt.isShown ? [pick] : []));
  }
  return entry;
}
