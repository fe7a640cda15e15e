import { byteLength, clip, GAP } from '#base/text/clip';
import { LIST_ITEM, QUESTION } from './gist.ts';
import { isNudge, opensWithVerdict } from './nudge.ts';
import { Passage } from './passage.ts';

const MAX_SENTENCE_BYTES = 300;
const MAX_BYTES = 900;
/** A longer prompt says by itself what it is about, unless it opens with yes or no, or picks an option. */
const SHORT_PROMPT_BYTES = 120;
const FEW_WORDS = 8;
/** "Shall I?" and "Option 2:" say nothing without the sentence beside them. */
const SELF_CONTAINED_BYTES = 50;
const CLOSING_SENTENCES = 4;
const MAX_OPTIONS = 9;
const PROPOSAL =
  /\b(?:i(?:'|’)d|i would|i (?:can|could|recommend|suggest|propose)|my recommendation|let me know|if you(?:'d| would)? (?:want|like|prefer)|say the word|next step|should i|shall i|want me to)\b/i;
const ORDINALS = ['first', 'second', 'third', 'fourth', 'fifth'];
const PICK =
  /(?<![\w./#-])(?:(\d{1,2})(?![\w/%]|[.,]\d)|(first|second|third|fourth|fifth|last|latter|former)\b)|(?:\b(?:[Oo]ption|[Aa]pproach|[Pp]lan|with|do|and) \(?|^\(?)([A-H]|[b-h]|a(?=\W*$|\W+(?:and|please)\b))(?![\w'’-])/g;
const ALL = /\b(?:both|all(?: of them| three| four)?)\W*(?:please\W*)?$/i;
const MARKER = /(?:^|[^A-Za-z\d])(\d{1,2}|[A-Ha-h])(?:[.):]|\*\*| [—–-] )/;

/** The part of a reply that a prompt answers: its closing question or proposal, and the options that the prompt picks. */
export function answeredPart(reply: string, prompt: string): string | undefined {
  if (/^\/[\w:-]+(?:\s|$)/.test(prompt)) return undefined;
  const isShort = byteLength(prompt) <= SHORT_PROMPT_BYTES;
  const isVerdict = opensWithVerdict(prompt);
  const isShortStatement = isShort && !QUESTION.test(prompt);
  const isBrief = isShortStatement && prompt.split(/\s+/).length <= FEW_WORDS;
  const picking = isShort ? prompt : openings(prompt);
  const mayAnswer = isShortStatement && /[?？؟]/.test(reply);
  const mayPick = (ALL.test(picking) || picking.search(PICK) >= 0) && MARKER.test(reply);
  // Splitting the reply is the slow part.
  if (!isVerdict && !isBrief && !mayAnswer && !mayPick) return undefined;

  const passage = new Passage(reply, MAX_SENTENCE_BYTES);
  const prose = [...passage.spans.keys()].filter(
    (place) => !passage.spans[place]?.isCode && /[^\s*_-]/.test(passage.sentence(place)),
  );
  const matching = (pattern: RegExp, places = prose): number[] =>
    places.filter((place) => pattern.test(passage.sentence(place)));
  const items = matching(LIST_ITEM);
  const picks = pickedItems(passage, items, picking);
  const named =
    picks.length === 0 && isBrief ? namedItem(passage, matching(/^(?:[-*#]|\d+[.)])/), prompt) : [];
  const closing = prose.slice(-CLOSING_SENTENCES);
  let questions =
    isShortStatement || isVerdict || picks.length > 0 ? matching(QUESTION, closing).slice(-2) : [];
  if (questions.length === 0 && (isVerdict || isBrief)) questions = matching(QUESTION).slice(-1);
  if (questions.length === 0 && isVerdict) questions = matching(PROPOSAL).slice(-1);
  // "Yes, but keep the tests" and "roll it back" react to something, though nothing was asked.
  if (questions.length + picks.length + named.length === 0 && isVerdict && !isNudge(prompt))
    questions = prose.slice(-1);

  const isVague = (place: number): boolean => byteLength(passage.sentence(place)) < SELF_CONTAINED_BYTES;
  const chosen = [...picks, ...named];
  const details = chosen
    .filter((place) => isVague(place) && !items.includes(place + 1))
    .map((place) => place + 1);
  const [question] = questions;
  const isUnexplained =
    question !== undefined && chosen.length === 0 && (isVerdict || isBrief) && questions.every(isVague);
  const context = isUnexplained
    ? [
        ...matching(PROPOSAL).slice(-2),
        ...prose
          .filter((place) => place < question)
          .slice(-2)
          .reverse(),
      ]
    : [];
  let room = MAX_BYTES;
  for (const place of new Set([...questions.slice(-1), ...chosen, ...questions, ...details, ...context])) {
    const bytes = prose.includes(place) ? passage.priceOf(place, byteLength) : Number.POSITIVE_INFINITY;
    if (bytes > room) continue;
    room -= bytes;
    passage.kept.add(place);
  }
  return withoutOuterGaps(passage.quote()) || undefined;
}

/** In a long prompt a number picks something only at the start, of the prompt or of a line. */
function openings(prompt: string): string {
  return [clip(prompt, 24), ...(prompt.match(/(?<=\n)\d{1,2}[.):] /g) ?? [])].join(' ');
}

function pickedItems(passage: Passage, items: number[], prompt: string): number[] {
  const markerOf = (place: number): string | undefined =>
    MARKER.exec(passage.sentence(place))?.[1]?.toLowerCase();
  const isCalledOption = (place: number): boolean =>
    /^\W*(?:option|approach|alternative)\b/i.test(passage.sentence(place));
  const pool = items.some(isCalledOption) ? items.filter(isCalledOption) : items;
  const lastList = pool.slice(
    Math.max(
      0,
      pool.findLastIndex((place) => /^[1a]$/.test(markerOf(place) ?? '')),
    ),
  );
  if (ALL.test(prompt)) return lastList.slice(0, MAX_OPTIONS);
  const picks = [...prompt.matchAll(PICK)].slice(0, MAX_OPTIONS);
  return picks.flatMap(([, number, ordinal, letter]) => {
    if (ordinal) return lastList.at(ordinal === 'former' ? 0 : ORDINALS.indexOf(ordinal)) ?? [];
    const isPicked = (place: number): boolean => markerOf(place) === (number ?? letter?.toLowerCase());
    // Where a reply has several lists, the number alone does not say which is meant.
    return (pool.some(isPicked) ? pool : items).filter(isPicked).slice(picks.length > 2 ? -1 : -3);
  });
}

/** "Go with SQLite": the one item that has a word of the prompt which no other has. */
function namedItem(passage: Passage, items: number[], prompt: string): number[] {
  if (items.length < 2 || isNudge(prompt)) return [];
  const words = prompt.toLowerCase().match(/[^\s!-/:-@]{4,}/g) ?? [];
  const having = words
    .filter(
      (word) =>
        !/^(?:with|that|this|then|them|let|lets|please|just|option|sounds|good|what|also)$/.test(word),
    )
    .map((word) =>
      items.filter((place) => passage.sentence(place).slice(0, 80).toLowerCase().includes(word)),
    );
  return having.find((places) => places.length === 1) ?? [];
}

function withoutOuterGaps(text: string): string {
  return text
    .slice(text.startsWith(GAP) ? GAP.length : 0, text.endsWith(GAP) ? -GAP.length : undefined)
    .trim();
}

/** Whether the agent asked or proposed something, as opposed to reporting. */
export function isOffer(text: string): boolean {
  return /[?？؟]/.test(text) || PROPOSAL.test(text) || LIST_ITEM.test(text);
}
