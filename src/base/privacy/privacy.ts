import { errorMessage } from '../errors.ts';
import type { Settings } from '../settings/settings.ts';
import { clip } from '../text/clip.ts';
import { redactSecrets } from './secrets.ts';
import type { Finder } from './spans.ts';

const MAX_REASON_BYTES = 200;

export interface Privacy {
  /** Apply to all outside text before it is cut or stored: a cut can leave half a secret that no pattern knows. */
  redact(text: string): string;
  /** `redact`, with one more finder that knows the text's structure. */
  redactWith(text: string, find: Finder): string;
  /** `redact` for these short texts and no others. Nearly always one search shows that none holds a secret. */
  redactorFor(texts: string[]): (text: string) => string;
  /** An error's message, fit to store. */
  reasonFor(error: unknown): string;
  excludes(file: string): boolean;
}

export async function loadPrivacy(
  { redact_patterns, exclude_paths }: Settings['privacy'],
  folders: string[] = [],
): Promise<Privacy> {
  const custom =
    redact_patterns.length > 0 ? [(await import('./custom-patterns.ts')).compileFinder(redact_patterns)] : [];
  const excludes =
    exclude_paths.length > 0
      ? (await import('./excluded-paths.ts')).compileExclusions(exclude_paths, folders)
      : () => false;
  const redact = (text: string): string => redactSecrets(text.toWellFormed(), custom);
  const redactWith: Privacy['redactWith'] = (text, find) =>
    redactSecrets(text.toWellFormed(), [find, ...custom]);
  const redactorFor: Privacy['redactorFor'] = (texts) => {
    const all = texts.join('\n');
    // The user's own patterns may be anchored to the ends of a text.
    if (custom.length === 0 && redact(all) === all) return (text) => text;
    const redacted = new Map([...new Set(texts)].map((text) => [text, redact(text)]));
    return (text) => redacted.get(text) ?? redact(text);
  };
  const reasonFor = (error: unknown): string => clip(redact(errorMessage(error)), MAX_REASON_BYTES);
  return { redact, redactWith, redactorFor, reasonFor, excludes };
}
