import { GAP } from '#base/text/clip';
import { foldText } from '#base/text/fold';

/** In UTF-16 units. A text no longer than `WHOLE` is shown uncut. */
const WHOLE = 400;
const MARGIN = 110;
const MAX_WINDOWS = 3;

/** The parts of `text` around the folded `terms`, every one of which it holds. */
export function excerpt(text: string, terms: string[]): string {
  if (text.length <= WHOLE) return text;
  const folded = foldText(text);
  const phrase = terms.join(' ');
  const windows: { start: number; end: number }[] = [];
  for (const term of folded.includes(phrase) ? [phrase] : terms.toSorted((a, b) => b.length - a.length)) {
    const isShown = windows.some(({ start, end }) => foldText(text.slice(start, end)).includes(term));
    if (isShown || windows.length === MAX_WINDOWS) continue;
    const at = unfoldedIndex(text, folded.indexOf(term));
    windows.push(windowAround(text, at, at + Math.min(term.length, WHOLE)));
  }
  let shown = '';
  let reached = 0;
  for (const { start, end } of windows.sort((a, b) => a.start - b.start)) {
    shown += (start > reached ? GAP : '') + text.slice(Math.max(start, reached), end);
    reached = Math.max(reached, end);
  }
  return (reached < text.length ? shown + GAP : shown).trim();
}

/** Folding changes lengths, so a position in the folded text is looked up by bisection. */
function unfoldedIndex(text: string, foldedIndex: number): number {
  let [low, high] = [0, text.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (foldText(text.slice(0, middle)).length < foldedIndex) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Cuts between words where the script has spaces, and never inside a surrogate pair. */
function windowAround(text: string, from: number, to: number): { start: number; end: number } {
  const before = text.slice(Math.max(0, from - MARGIN), from);
  const after = text.slice(to, to + MARGIN);
  const lead = from <= MARGIN ? before : before.replace(/^\S{0,30}\s+|^[\udc00-\udfff]/, '');
  const trail = to + MARGIN >= text.length ? after : after.replace(/\s+\S{0,30}$|[\ud800-\udbff]$/, '');
  return { start: from - lead.length, end: to + trail.length };
}
