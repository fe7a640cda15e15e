import { eastAsianWidth } from 'get-east-asian-width';
import { oneLine, printable, printableJson } from '../text/quote.ts';

const WIDTH = 80;
const LONGEST_WHOLE_SPAN = 50;
/** Stands in for a space at which no line may break. */
const GLUE = '\0';

/** Everything that the CLI prints goes through here, so that stored text cannot drive the terminal. */
export function print(...lines: string[]): void {
  process.stdout.write(`${printable(lines.join('\n'))}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${printableJson(value, 2)}\n`);
}

/** Prints `value` for `--json`, and otherwise its lines. */
export function printResult<T>(
  { json }: { json?: boolean | undefined },
  value: T,
  asLines: (value: T) => string[],
): void {
  if (json) printJson(value);
  else print(...asLines(value));
}

export function warn(message: string): void {
  process.stderr.write(`${printable(wrap(`warning: ${message}`))}\n`);
}

/** Wraps prose at 80 columns. A longer word, such as a path, stays whole, and so does a short `command`. */
export function wrap(text: string, indent = ''): string {
  const line = new RegExp(`\\S(?:.{0,${WIDTH - indent.length - 1}}(?=\\s|$)|\\S*)`, 'g');
  return text
    .split('\n')
    .map((paragraph) =>
      indent.length + paragraph.length <= WIDTH
        ? indent + paragraph
        : (paragraph.replace(/`[^`]*`/g, unbreakable).match(line) ?? [])
            .map((part) => indent + part.replaceAll(GLUE, ' '))
            .join('\n'),
    )
    .join('\n');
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
