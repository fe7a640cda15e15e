/** Stands wherever text was cut out. */
export const GAP = ' […] ';

export function byteLength(text: string): number {
  return Buffer.byteLength(text);
}

export function jsonBytes(value: unknown): number {
  return byteLength(JSON.stringify(value));
}

/** The start of `text` in at most `maxBytes` of UTF-8, ending in an ellipsis if it was cut. */
export function clip(text: string, maxBytes: number): string {
  if (byteLength(text) <= maxBytes) return text;
  return maxBytes < 3 ? '' : `${head(text, maxBytes - 3)}…`;
}

/** Keeps both ends, since the point of a long message often comes last. */
export function clipMiddle(text: string, maxBytes: number): string {
  if (byteLength(text) <= maxBytes) return text;
  const half = Math.floor((maxBytes - byteLength(GAP)) / 2);
  return half <= 0 ? clip(text, maxBytes) : head(text, half) + GAP + tail(text, half);
}

function head(text: string, maxBytes: number): string {
  const bytes = Buffer.from(text.slice(0, maxBytes + 1));
  let end = maxBytes;
  while (continuesCharacter(bytes[end])) end--;
  return bytes.toString('utf8', 0, end);
}

function tail(text: string, maxBytes: number): string {
  const bytes = Buffer.from(text.slice(-maxBytes - 1));
  let start = Math.max(0, bytes.length - maxBytes);
  while (continuesCharacter(bytes[start])) start++;
  return bytes.toString('utf8', start);
}

function continuesCharacter(byte: number | undefined): boolean {
  return byte !== undefined && (byte & 0xc0) === 0x80;
}
