import path from 'node:path';
import { wrap } from '#base/text/layout';
import { printable, printableJson } from '#base/text/quote';

/** Everything that the CLI prints goes through here, so that stored text cannot drive the terminal. */
export function print(...lines: string[]): void {
  process.stdout.write(`${printable(lines.join('\n'))}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${printableJson(value, 2)}\n`);
}

/** Prints `value` for `--json`, and otherwise its lines. */
export function printResult<T>(
  { json }: { json?: boolean },
  value: T,
  asLines: (value: T) => string[],
): void {
  if (json) printJson(value);
  else print(...asLines(value));
}

export function warn(message: string): void {
  printToStderr(wrap(`warning: ${message}`));
}

/** The console ignores a closed pipe, which on the stream itself would be an uncaught error. */
export function printToStderr(text: string): void {
  console.error(printable(text));
}

/** Relative to the working directory, if it is inside it. */
export function shownPath(file: string): string {
  const relative = path.relative(process.cwd(), file);
  return relative.startsWith('..') ? file : relative;
}
