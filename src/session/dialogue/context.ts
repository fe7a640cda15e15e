import type { Excerpt, Part, Pick } from './excerpt.ts';
import { QUESTION, worthOfData } from './gist.ts';
import { isDecision, type Step } from './schema.ts';

/** What is typed after this much of a message is kept only as room allows. */
const OPENING_LENGTH = 300;
const CURT_LENGTH = 40;
const worths = new WeakMap<Part, number[]>();

export function everySentence(part: Part): Pick[] {
  return part.spans.map((_, place) => [part, place]);
}

export function worthIn(part: Part): number[] {
  const worth = worths.get(part) ?? worthOfData(part, part.step?.kind.startsWith('plan'));
  worths.set(part, worth);
  return worth;
}

/** The sentences of the agent's text, most telling first, without rules and fences. */
export function bestFirst(part: Part): Pick[] {
  const worth = worthIn(part);
  return everySentence(part)
    .filter(([, place]) => Number.isFinite(worth[place]))
    .sort(([, a], [, b]) => (worth[b] as number) - (worth[a] as number) || a - b);
}

export function partsOf({ parts }: Excerpt, ...kinds: Step['kind'][]): Part[] {
  return parts.filter(({ field, step }) => field === 'data' && step && kinds.includes(step.kind));
}

/** The start of what the user typed, and its last sentence, where the point of a message often is. */
export function opening(part: Part): Pick[] {
  const typed = everySentence(part).filter(([, place]) => !part.isPasted(place));
  const start = typed[0] ? (part.spans[typed[0][1]]?.start ?? 0) : 0;
  const first = typed.filter(
    ([, place], at) => at === 0 || (part.spans[place]?.end ?? 0) - start <= OPENING_LENGTH,
  );
  return typed.length > 0 ? [...first, ...typed.slice(-1)] : everySentence(part).slice(0, 1);
}

/** What a sentence would be misread without: the question that it answers, and a refusal that cut its turn short. */
export function contextOf([part, place]: Pick): Pick[] {
  const { excerpt, field, step } = part;
  const { parts } = excerpt;
  if (field === 'asked') return [];
  if (field === 'text') {
    const asked = place === 0 ? parts.filter((other) => other.field === 'asked').flatMap(everySentence) : [];
    const refusals = parts.filter((other) => other.field === 'said' && other.step?.kind === 'refusal');
    return part.kept.size === 1 ? [...asked, ...refusals.slice(-2).flatMap(opening)] : asked;
  }
  const other = parts.find((each) => each !== part && each.step === step);
  if (!other || part.kept.size > 1) return [];
  if (field === 'data') return opening(other);
  const question = everySentence(other).findLast(([, at]) => QUESTION.test(other.sentence(at)));
  return step?.kind === 'answer' && question ? [question] : everySentence(other).slice(0, 1);
}

/** A decision as the user made it. Its other half comes as context. */
export function decisionsOf({ parts }: Excerpt): Pick[][] {
  return parts
    .filter(({ step, field }) => step && isDecision(step) && (field === 'said' || !step.said))
    .map((part) => (part.field === 'said' ? opening(part) : everySentence(part).slice(0, 1)));
}

/** The least that stands for an exchange: what was asked, what was added to it, and the gist of the reply. */
export function outline(excerpt: Excerpt, isBrief = false): Pick[] {
  const typed = excerpt.parts.filter(({ field, step }) => field === 'text' || step?.kind === 'aside');
  const pasted = excerpt.request.text.length < OPENING_LENGTH >> 2 ? partsOf(excerpt, 'paste') : [];
  const reply = partsOf(excerpt, 'reply')[0] ?? partsOf(excerpt, 'message').at(-1);
  return [
    ...typed.flatMap((part) => opening(part).slice(0, isBrief ? 1 : undefined)),
    ...pasted.slice(0, 1).flatMap((part) => everySentence(part).slice(0, 1)),
    ...(reply ? gist(reply) : []),
  ];
}

/** The most telling sentence of a reply, and the next best if that is as curt as "Yes." */
function gist(reply: Part): Pick[] {
  const best = bestFirst(reply).slice(0, 2);
  return best.filter(
    ([, place], rank) =>
      rank === 0 ||
      (reply.sentence(best[0]?.[1] ?? 0).length < CURT_LENGTH && (worthIn(reply)[place] as number) > 0),
  );
}
