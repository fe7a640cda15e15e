import { type Hinted, matchAt, type Span } from './spans.ts';

const MARKER = /-{4,5} ?(BEGIN|END) ?[A-Z0-9 ]{0,40}PRIVATE KEY(?: BLOCK)? ?-{4,5}|Private-Lines: \d{1,4}/g;
const MAX_BLOCK_LENGTH = 64 * 1024;
/** Lines of a key may be JSON-escaped, quoted, indented, numbered or in a diff. A short one can only be the last. */
const NEXT_LINE =
  /(?:\\{1,4}[nr]|[\s"',>|#→-]|\d{1,6}[\t→:]){0,80}(?:(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,200}|[\w+/=]{16}[\w+/=]*|(?<=[\w+/=]{16}(?:\\{1,4}[nr]|[\s>-]){1,80})[\w+/=]{1,15}(?=[\r\n"\\]|$))/y;
const PREVIOUS_LINE = /(?<=([\w+/=]*)((?:\\{1,4}[nr]|[\s"',>|#→-]){0,80}))/y;

/** Private keys in PEM, OpenSSH, PGP and PuTTY form, also when `head` or `tail` has cut off one end. */
export const KEY_BLOCK_FINDER: Hinted = { hints: ['private key', 'private-lines'], find: findKeyBlocks };

function* findKeyBlocks(text: string): Iterable<Span> {
  const markers = [...text.matchAll(MARKER)];
  let coveredTo = 0;
  for (const [position, marker] of markers.entries()) {
    if (marker.index < coveredTo) continue;
    const span =
      marker[1] === 'END'
        ? bodyBefore(text, marker, coveredTo)
        : bodyAfter(text, marker, markers[position + 1]);
    // A marker with no body is somebody talking about keys.
    if (span[1] - span[0] > marker[0].length) yield span;
    coveredTo = span[1];
  }
}

function bodyAfter(text: string, begin: RegExpExecArray, next: RegExpExecArray | undefined): Span {
  let end = endOf(begin);
  const isClosed = next?.[1] === 'END' && next.index - end < MAX_BLOCK_LENGTH;
  if (isClosed && /\n|\\n|[\w+/]{16}|^ ?[\w+/=]{6,15} ?$/.test(text.slice(end, next.index)))
    return [begin.index, endOf(next)];
  for (let line = matchAt(NEXT_LINE, text, end); line; line = matchAt(NEXT_LINE, text, end))
    end = endOf(line);
  return [begin.index, end];
}

function bodyBefore(text: string, marker: RegExpExecArray, limit: number): Span {
  let start = marker.index;
  let position = start;
  // The last line of a key, and PGP's checksum after it, may be short.
  for (let lines = 0; position > limit; lines++) {
    const [, line = '', separator = ''] = matchAt(PREVIOUS_LINE, text, position) ?? [];
    if (line === '' || (line.length < 16 && lines >= 2)) break;
    position -= line.length + separator.length;
    if (line.length >= 16) start = position;
    // Read backwards, the `n` of an escaped line break looks like part of the line.
    if (text[position - 1] === '\\') position++;
    if (separator === '' && line.length === 1) break;
  }
  return [start, endOf(marker)];
}

function endOf(match: RegExpExecArray): number {
  return match.index + match[0].length;
}
