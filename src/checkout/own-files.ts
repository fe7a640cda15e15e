/** Files that harn writes into the checkout. They describe a checkpoint, so they never count as drift from it. */
export const HANDOFF_DIRECTORY = 'docs/context/checkpoints';
export const BLOCK_BEGIN = '<!-- harn:begin -->';
export const BLOCK_END = '<!-- harn:end -->';

/** A marker counts only on a line of its own. */
const MARKER = /^[ \t]{0,3}<!-- *harn:(begin|end) *-->[ \t]*$/gim;
const FENCE = /^ {0,3}(`{3,}(?!.*`)|~{3,})(.*)$/gm;

/** Offsets in the text: from the first marker's line to the end of the last, without its line break. */
export interface Span {
  start: number;
  end: number;
}

interface Blocks {
  complete: Span[];
  /** The first marker that lacks its partner. */
  half?: { marker: 'begin' | 'end'; line: number };
}

export function isHandoffDocument(file: string): boolean {
  const lower = file.toLowerCase();
  return lower.startsWith(`${HANDOFF_DIRECTORY}/`) && lower.endsWith('.md');
}

/** The skills that `init` installs, in any host's folder. */
export function isOwnSkill(file: string): boolean {
  return /(?:^|\/)skills\/harn-checkpoint(?:-from)?\//.test(file);
}

/** Hooks ask this of every changed file, and nearly all are dismissed by one search. */
export function holdsExportBlock(content: Buffer): boolean {
  if (!/harn:begin/i.test(content.toString('latin1'))) return false;
  const { complete, half } = findBlocks(new TextDecoder().decode(content));
  return complete.length > 0 && !half;
}

/** The one definition of an exported block. Markers in a fenced code example are not one. */
export function findBlocks(text: string): Blocks {
  const fenced = fencedSpans(text);
  const complete: Span[] = [];
  const halfAt = (marker: 'begin' | 'end', offset: number): Blocks => ({
    complete,
    half: { marker, line: text.slice(0, offset).split('\n').length },
  });
  let start: number | undefined;
  let nextFence = 0;
  for (const { 0: line, 1: marker, index } of text.matchAll(MARKER)) {
    while ((fenced[nextFence]?.end ?? index) < index) nextFence++;
    if ((fenced[nextFence]?.start ?? index) < index) continue;
    if (marker?.toLowerCase() === 'begin') {
      if (start !== undefined) break;
      start = index;
    } else {
      if (start === undefined) return halfAt('end', index);
      complete.push({ start, end: index + line.length });
      start = undefined;
    }
  }
  return start === undefined ? { complete } : halfAt('begin', start);
}

/** Only fences that close: one left open must not hide a block that was added after it. */
function fencedSpans(text: string): Span[] {
  const spans: Span[] = [];
  let open: { start: number; fence: string } | undefined;
  for (const { 1: fence = '', 2: rest = '', index } of text.matchAll(FENCE)) {
    if (!open) open = { start: index, fence };
    else if (fence.startsWith(open.fence) && rest.trim() === '') {
      spans.push({ start: open.start, end: index });
      open = undefined;
    }
  }
  return spans;
}
