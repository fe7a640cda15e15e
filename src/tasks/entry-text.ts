import { HarnError } from '#base/errors';
import type { Project } from '#base/project/project';
import { byteLength } from '#base/text/clip';

export const MAX_TITLE_BYTES = 300;
const MAX_ENTRY_BYTES = 2000;

/** Text for the ledger: redacted, and refused rather than cut. Hooks read the ledger, so entries stay short. */
export function entryText(
  { privacy }: Project,
  what: string,
  given: string,
  maxBytes = MAX_ENTRY_BYTES,
): string {
  const text = privacy.redact(given).trim();
  if (text === '') throw new HarnError('empty_text', `The ${what} is empty. Give its text, in quotes.`);
  if (byteLength(text) <= maxBytes) return text;
  throw new HarnError(
    'text_too_long',
    `The ${what} takes ${byteLength(text)} bytes, and the limit is ${maxBytes}. Shorten it; nothing was saved.`,
  );
}
