import { eastAsianWidth } from 'get-east-asian-width';
import { oneLine, printable, printableJson } from '../text/quote.ts';

const WIDTH = 80;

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

/** Wraps prose at 80 columns. A word longer than that, such as a path, stays whole. */
export function wrap(text: string, indent = ''): string {
  const line = new RegExp(`\\S(?:.{0,${WIDTH - indent.length - 1}}(?=\\s|$)|\\S*)`, 'g');
  return text
    .split('\n')
    .map((paragraph) =>
      indent.length + paragraph.length <= WIDTH
        ? indent + paragraph
        : (paragraph.match(line) ?? []).map((part) => indent + part).join('\n'),
    )
    .join('\n');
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
