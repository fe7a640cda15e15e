import { HarnError } from '#base/errors';
import { printable } from '#base/text/quote';
import { BLOCK_BEGIN, BLOCK_END, findBlocks, type Span } from '#checkout/own-files';

/**
 * What the first export did to the file besides adding the block. The block says so itself, so that removing it
 * undoes exactly that, in any clone.
 */
const NOTES = {
  made_file: '<!-- harn: this file was made for the block. -->',
  added_newline: '<!-- harn: the text above had no final newline. -->',
};

const ENDS_LINE = /[\r\n]$/;

/** `text` with `body` as its one block. Undefined is a missing file, which starts with `preamble`. */
export function withBlock(
  text: string | undefined,
  body: string[],
  name: string,
  preamble: string[],
): string {
  const eol = lineEndOf(text ?? '');
  const block = (notes: string[]): string => [BLOCK_BEGIN, ...notes, ...body, BLOCK_END].join(eol);
  if (text === undefined)
    return [...preamble, ...(preamble.length > 0 ? [''] : []), block([NOTES.made_file]), ''].join(eol);

  const [first, ...copies] = completeBlocks(text, name);
  if (first) {
    const notes = Object.values(NOTES).filter((note) => text.slice(first.start, first.end).includes(note));
    const rest = copies.reduceRight(cut, text);
    return rest.slice(0, first.start) + block(notes) + rest.slice(first.end);
  }
  if (text === '') return block([]) + eol;
  return ENDS_LINE.test(text)
    ? text + eol + block([]) + eol
    : text + eol + eol + block([NOTES.added_newline]) + eol;
}

/** `text` as it was before any export; undefined if there was no file, and nobody has written in it since. */
export function withoutBlock(text: string | undefined, name: string, preamble: string[]): string | undefined {
  if (text === undefined) return undefined;
  const blocks = completeBlocks(text, name);
  const rest = blocks.reduceRight(cut, text);
  const madeFile = blocks.some(({ start, end }) => text.slice(start, end).includes(NOTES.made_file));
  return madeFile && ['', preamble.join('\n')].includes(printable(rest).trim()) ? undefined : rest;
}

function completeBlocks(text: string, name: string): Span[] {
  const { complete, half } = findBlocks(text);
  if (!half) return complete;
  const [found, missing] =
    half.marker === 'begin' ? [BLOCK_BEGIN, `${BLOCK_END} after`] : [BLOCK_END, `${BLOCK_BEGIN} before`];
  throw new HarnError(
    'half_block',
    `${name}, line ${half.line}: ${found} has no ${missing} it.\nRestore the missing line, or delete this one. Nothing was changed.`,
  );
}

/** Takes a block out with its own line break, and with the blank line that was put before it. */
function cut(text: string, { start, end }: Span): string {
  const block = text.slice(start, end);
  const eol = lineEndOf(block);
  const withoutEol = (part: string): string => (part.endsWith(eol) ? part.slice(0, -eol.length) : part);
  const before = text.slice(0, start);
  const after = text.slice(end).replace(/^(?:\r\n?|\n)/, '');
  // Between two paragraphs, that blank line now keeps them apart.
  if (/^[^\r\n]/.test(after) || !ENDS_LINE.test(withoutEol(before))) return before + after;
  const hadNoNewline = after === '' && block.includes(NOTES.added_newline);
  return (hadNoNewline ? withoutEol(withoutEol(before)) : withoutEol(before)) + after;
}

function lineEndOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? '\n';
}
