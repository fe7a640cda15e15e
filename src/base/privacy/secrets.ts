import { withoutControls } from '../text/quote.ts';
import { findAssignments } from './assignments.ts';
import { CODE_FINDERS } from './code.ts';
import { CREDENTIAL_FINDERS } from './credentials.ts';
import { KEY_BLOCK_FINDER } from './key-blocks.ts';
import { findInProse } from './prose.ts';
import { findDiscordTokens, PROVIDER_FINDERS } from './provider-tokens.ts';
import { findQuotedCommands, INPUT_FINDERS } from './quoted-commands.ts';
import { type Finder, hideSpans, whereHinted } from './spans.ts';

/**
 * Each is linear in the text. Open-ended repeats are written `x{20}x*`, never `x{20,}`, for which V8 keeps a
 * stack entry per character and overflows on a few megabytes.
 */
const FINDERS: Finder[] = [
  whereHinted([
    KEY_BLOCK_FINDER,
    ...PROVIDER_FINDERS,
    ...CREDENTIAL_FINDERS,
    ...CODE_FINDERS,
    ...INPUT_FINDERS,
  ]),
  findDiscordTokens,
  findQuotedCommands,
  findAssignments,
  findInProse,
];
const MAX_PASSES = 4;

/** Replaces each secret with a marker. Text that holds none comes back as it was. */
export function redactSecrets(text: string, custom: readonly Finder[] = []): string {
  if (text === '') return text;
  let result = text;
  // Hiding one secret can uncover the edge of the next.
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const hidden = redactOnce(result, pass === 0 ? FINDERS.concat(custom) : FINDERS);
    if (hidden === result) break;
    result = hidden;
  }
  return result;
}

/** A colour code inside a token, as `grep --color` leaves one, would hide it here and vanish when printed. */
function redactOnce(text: string, finders: readonly Finder[]): string {
  const plain = withoutControls(text);
  const hidden = hideSpans(plain, finders);
  if (hidden !== plain || plain === text) return hidden;
  return hideSpans(text, finders);
}
