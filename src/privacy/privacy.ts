import type { Settings } from '../config/schema.ts';
import { redactSecrets } from './secrets.ts';

export interface Privacy {
  /** Apply to all outside text before it is cut or stored: a cut can leave half a secret that no pattern knows. */
  redact(text: string): string;
  excludes(file: string): boolean;
}

export async function loadPrivacy({ redact_patterns, exclude_paths }: Settings['privacy']): Promise<Privacy> {
  const custom =
    redact_patterns.length > 0 ? [(await import('./custom-patterns.ts')).compileFinder(redact_patterns)] : [];
  const excludes =
    exclude_paths.length > 0
      ? (await import('./excluded-paths.ts')).compileExclusions(exclude_paths)
      : () => false;
  return { redact: (text) => redactSecrets(text.toWellFormed(), custom), excludes };
}
