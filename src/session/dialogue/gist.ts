import { byteLength, GAP } from '#base/text/clip';
import { Passage } from './passage.ts';
import type { Span } from './sentences.ts';

/** Wording that marks a result, a cause, a decision or something left open. Other languages are ranked by shape alone. */
const CONCLUSION =
  /\b(?:cause[ds]?|because|due to|turns? out|found|the (?:bug|issue|problem|fix|reason|culprit)|that's why|instead|recommend|decided|agreed|confirmed|fixed|removed|dropped|renamed|created|opened|deleted|closed|posted|pushed|committed|merged|deployed|defer\w*|still|not yet|remain\w*|blocked|missing|never|must|cannot|can't|doesn't|does not|did not|didn't|isn't|is not|fail\w*|now (?:uses?|is|has)|next step|i'd|i would)\b/i;
/** The agent announces what it is about to do, or acknowledges the user. */
const NARRATION =
  /^\W*(?:(?:now|first|next|then|ok(?:ay)?|good|great|perfect),? )?(?:let me|let's|i(?:'|’)ll|i will|i(?:'|’)m (?:going|now|\w+ing)|now i|here(?:'|’)s|here is|here are|based on)\b|^\W*(?:good|great|fair|perfect|excellent|sure|you(?:'|’)re (?:absolutely )?right|that(?:'|’)s a (?:\w+ )?(?:good|great|fair))\b[^,:;—]{0,30}$/i;
const REFERENCE =
  /[\w-]\/[\w.-]+\.\w|\w\.[a-z]{1,4}:\d|https?:\/\/|#\d{2}|\b[A-Z]{2,}-\d|`[a-z]+-[a-z]*\d[\w.]*`|\b(?=[a-f]*\d)[0-9a-f]{7,10}\b/;
const HEADING = /^(?:#{1,6} |\*\*[^*]+\*\*:?$)/;
const DECORATION = /^[\s\W_]*$|^```|^~~~|^<\/?\w+>|^agentId: /u;
const HAS_LETTER = /[^\0-\x7f]{2}|[A-Za-z0-9]/;
export const LIST_ITEM = /^(?:#+ |[-*] )?\**(?:(?:[A-Z]\w+) )?\(?(?:\d{1,2}|[A-Ha-h])(?:[.):]|\*\*| [—–-] )/;
export const QUESTION = /[?？؟][\s*_)"”]*$/;
export const MAX_SENTENCE_BYTES = 420;

const WORTH = {
  lead: 3,
  closingQuestion: 2.5,
  closing: 1,
  conclusion: 1.5,
  reference: 0.8,
  name: 0.4,
  emphasis: 0.5,
  numbered: 0.6,
  planStep: 3,
  narration: -2.5,
  leadIn: -1.2,
  heading: -0.8,
  code: -3,
  tableRow: -2,
  brief: -1,
  perHundredBytes: -0.35,
};
const BRIEF_LENGTH = 22;
const OPENING_SENTENCES = 6;

/** How much each sentence of the agent's tells: conclusions, causes, references and the closing question come first. */
export function worthOfData({ text, spans }: Passage, isPlan = false): number[] {
  const own = spans.map((span) => {
    const sentence = text.slice(span.start, span.end);
    return ownWorth(sentence, span) + (isPlan && LIST_ITEM.test(sentence) ? WORTH.planStep : 0);
  });
  const prose = [...own.keys()].filter((place) => (own[place] as number) > WORTH.leadIn);
  const add = (place: number | undefined, worth: number): void => {
    if (place !== undefined) own[place] = (own[place] as number) + worth;
  };
  for (const [rank, place] of prose.slice(0, OPENING_SENTENCES).entries())
    add(place, WORTH.lead / (1 + rank));
  add(prose.at(-2), WORTH.closing / 2);
  const last = spans[prose.at(-1) ?? -1];
  if (last)
    add(
      prose.at(-1),
      QUESTION.test(text.slice(last.start, last.end)) ? WORTH.closingQuestion : WORTH.closing,
    );
  return own;
}

function ownWorth(sentence: string, { isCode }: Span): number {
  if (
    !HAS_LETTER.test(sentence) ||
    (sentence.length < 60 && DECORATION.test(sentence) && !/[^\0-\x7f]/.test(sentence))
  )
    return Number.NEGATIVE_INFINITY;
  if (isCode) return WORTH.code;
  const has = (pattern: RegExp, worth: number): number => (pattern.test(sentence) ? worth : 0);
  const isNumbered = LIST_ITEM.test(sentence);
  return (
    has(CONCLUSION, WORTH.conclusion) +
    has(REFERENCE, WORTH.reference) +
    has(/`|[a-z][A-Z_]/, WORTH.name) +
    has(/\*\*\S/, WORTH.emphasis) +
    has(NARRATION, WORTH.narration) +
    has(/[:：]\**$/, WORTH.leadIn) +
    has(/^\|/, WORTH.tableRow) +
    (isNumbered ? WORTH.numbered : has(HEADING, WORTH.heading + WORTH.leadIn)) +
    (!isNumbered && byteLength(sentence) < BRIEF_LENGTH ? WORTH.brief : 0) +
    (WORTH.perHundredBytes * Math.max(0, sentence.length - 100)) / 100
  );
}

/** The most telling sentences of a reply, a report or a plan that fit, with a gap for the rest. */
export function gistOf(text: string, maxBytes: number, isPlan = false): string {
  if (byteLength(text) <= maxBytes) return text;
  const passage = new Passage(text, Math.min(MAX_SENTENCE_BYTES, maxBytes >> 1));
  return best(passage, worthOfData(passage, isPlan), maxBytes, Number.NEGATIVE_INFINITY);
}

/** What was found out, from what the agent said while it worked. `withLatest` also keeps what it was about to do. */
export function conclusionsOf(text: string, maxBytes: number, withLatest: boolean): string {
  const passage = new Passage(text, MAX_SENTENCE_BYTES);
  const { spans } = passage;
  const worth = spans.map((span, place) => {
    const isLatest = withLatest && place >= spans.length - 2;
    const own = ownWorth(text.slice(span.start, span.end), span);
    return own + (isLatest ? -2 * WORTH.narration : 0) + (withLatest ? (place + 1) / spans.length : 0);
  });
  return best(passage, worth, maxBytes, withLatest ? WORTH.name : WORTH.conclusion - WORTH.name);
}

function best(passage: Passage, worth: number[], maxBytes: number, above: number): string {
  const places = [...worth.keys()].filter((place) => (worth[place] as number) > above);
  let room = maxBytes - byteLength(GAP);
  for (const place of places.sort((a, b) => (worth[b] as number) - (worth[a] as number))) {
    const bytes = passage.priceOf(place, byteLength);
    if (bytes > room) continue;
    room -= bytes;
    passage.kept.add(place);
  }
  return passage.quote();
}
