import { readdirSync } from 'node:fs';
import path from 'node:path';
import { MISSING, unless } from '../errors.ts';

/** `relative` below `base`, with each part spelled as it already is on disk: `agents.md` for `AGENTS.md`. */
export function inAnyCase(base: string, relative: string): string {
  return relative.split('/').reduce((folder, part) => {
    const entries = unless(MISSING, () => readdirSync(folder)) ?? [];
    const existing = entries.includes(part)
      ? part
      : entries.find((entry) => entry.toLowerCase() === part.toLowerCase());
    return path.join(folder, existing ?? part);
  }, base);
}
