/** More than is ever stored of one end of a text, so that no cut shows in the record. */
const END_BYTES = 160 * 1024;
const SEARCH_BYTES = 4096;
const [QUOTE, BACKSLASH, SPACE] = [0x22, 0x5c, 0x20];
const GAP = Buffer.from('\\n[…]\\n');

/**
 * JSON without the middle of each very long string. Such a string is a picture or an endless output, and parsing
 * and redacting all of it would take a second and ten times its size in memory.
 */
export function shortenStrings(json: Buffer): Buffer {
  if (json.length < 3 * END_BYTES) return json;
  const pieces: Buffer[] = [];
  let copied = 0;
  for (let start = json.indexOf(QUOTE); start >= 0; ) {
    const end = closingQuote(json, start);
    if (end < 0) break;
    if (end - start > 3 * END_BYTES) {
      pieces.push(json.subarray(copied, boundary(json, start + END_BYTES)), GAP);
      copied = boundary(json, end - END_BYTES);
    }
    start = json.indexOf(QUOTE, end + 1);
  }
  return copied === 0 ? json : Buffer.concat([...pieces, json.subarray(copied)]);
}

function closingQuote(json: Buffer, start: number): number {
  let end = json.indexOf(QUOTE, start + 1);
  while (end >= 0 && isEscaped(json, end)) end = json.indexOf(QUOTE, end + 1);
  return end;
}

/** A place from `from` on that splits no escape and no character, and if possible no word. */
function boundary(json: Buffer, from: number): number {
  const last = from + SEARCH_BYTES;
  for (let at = from; at < last; at++)
    if ((json[at] === SPACE || json[at] === BACKSLASH) && !isEscaped(json, at)) return at;
  let at = last;
  while (at > from && ((json[at] ?? 0) & 0xc0) === 0x80) at--;
  return at;
}

function isEscaped(json: Buffer, at: number): boolean {
  let first = at;
  while (json[first - 1] === BACKSLASH) first--;
  return (at - first) % 2 === 1;
}
