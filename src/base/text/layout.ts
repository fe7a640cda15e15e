import { eastAsianWidth } from 'get-east-asian-width';
import { oneLine, printable } from './quote.ts';

/** What `block` puts before each line. */
export const BLOCK_INDENT = 2;

const WIDTH = 80;
const LONGEST_WHOLE_SPAN = 50;
/** Stands in for a space at which no line may break. */
const GLUE = '\0';
/** With the space before it. Chinese and Japanese have no spaces, so their commas and full stops end a word too. */
const WORD = /\s*\S[^\s、，。]*[、，。]*/g;

/** Wraps prose at 80 columns. A longer word, such as a path, stays whole, and so does a short `command`. */
export function wrap(text: string, indent = ''): string {
  return text
    .split('\n')
    .flatMap((paragraph) => fill(paragraph, WIDTH - indent.length))
    .map((line) => indent + line)
    .join('\n');
}

function fill(paragraph: string, width: number): string[] {
  if (stringWidth(paragraph) <= width) return [paragraph];
  const lines: string[] = [];
  let line = '';
  for (const [spaced] of paragraph
    .trim()
    .replace(/`[^`]*`/g, unbreakable)
    .matchAll(WORD)) {
    if (line === '' || stringWidth(line + spaced) <= width) line += spaced;
    else {
      lines.push(line);
      line = spaced.trimStart();
    }
  }
  return [...lines, line].map((each) => each.replaceAll(GLUE, ' '));
}

function unbreakable(span: string): string {
  return span.length <= LONGEST_WHOLE_SPAN ? span.replaceAll(' ', GLUE) : span;
}

/** A label, then text that wraps in a column of its own. The caller will indent the result by `margin`. */
export function hanging(label: string, text: string, margin = 0): string {
  const lines = wrap(printable(text), ' '.repeat(margin + label.length)).split('\n');
  return (
    label +
    lines
      .map((line) => line.slice(margin))
      .join('\n')
      .slice(label.length)
  );
}

/** Aligned labels, and then each row's last cell whole. */
export function wrappedTable(rows: string[][], margin = 0): string[] {
  const labels = table(rows.map((row) => row.slice(0, -1)));
  const width = labels.reduce((widest, label) => Math.max(widest, label.length), 0) + 2;
  return rows.map((row, index) => hanging((labels[index] ?? '').padEnd(width), row.at(-1) ?? '', margin));
}

/** Named values, without those that are absent. */
export function fieldLines(rows: [string, string | null | undefined][]): string[] {
  return wrappedTable(rows.flatMap(([label, value]) => (value ? [[label, oneLine(value)]] : [])));
}

/** Aligned columns, one line to a row. The column at `shrink` is cut as far as 80 columns need. */
export function table(rows: string[][], shrink?: number): string[] {
  const cells = rows.map((row) => row.map(oneLine));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, stringWidth(row[column] ?? '')), 0),
  );
  const excess = widths.reduce((sum, width) => sum + width + 2, -2) - WIDTH;
  if (shrink !== undefined && excess > 0) widths[shrink] = Math.max(12, (widths[shrink] ?? 0) - excess);
  return cells.map((row) =>
    row
      .map((cell, column) => toWidth(cell, widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

export function block(heading: string, lines: string[]): string[] {
  return lines.length > 0
    ? ['', heading, ...lines.map((line) => `  ${printable(line).replaceAll('\n', '\n  ')}`)]
    : [];
}

/** A block whose lines wrap. A quotation keeps its mark on every line, so that none passes for another voice. */
export function proseBlock(heading: string, entries: string[]): string[] {
  const lines = entries.flatMap((entry) => printable(entry).split('\n'));
  return block(heading, lines.flatMap(wrapMarked));
}

function wrapMarked(line: string): string[] {
  const mark = /^ {0,8}(?:[>|-] |\[.\] )?/.exec(line)?.[0] ?? '';
  const continuation = mark.replace(/[^>|]/g, ' ');
  const indent = ' '.repeat(BLOCK_INDENT + mark.length);
  return wrap(line.slice(mark.length), indent)
    .split('\n')
    .map((part, index) => (index === 0 ? mark : continuation) + part.slice(indent.length));
}

function toWidth(text: string, width: number): string {
  let shown = text;
  const characters = [...text].slice(0, width);
  while (stringWidth(shown) > width) {
    characters.pop();
    shown = `${characters.join('')}…`;
  }
  return shown + ' '.repeat(width - stringWidth(shown));
}

/** By code point: segmenting into graphemes would load locale data at every start. */
function stringWidth(text: string): number {
  if (!/[^ -~]/.test(text)) return text.length;
  return [...text.replace(/[\p{Mn}\p{Cf}]/gu, '')].reduce(
    (sum, character) => sum + eastAsianWidth(character.codePointAt(0) ?? 0),
    0,
  );
}
