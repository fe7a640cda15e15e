import { closeSync, constants, openSync, readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import type { Store } from './store.ts';

/** Long enough for a writer that had opened the old file to finish its one write. */
const STRAGGLER_MS = 25;

/**
 * Replaces a log that others may be appending to, and carries over what they append meanwhile.
 * Gives false, and changes nothing, if the log no longer holds just `known`.
 */
export async function rewriteLog(store: Store, name: string, known: Buffer, data: Buffer): Promise<boolean> {
  store.append(name, '');
  const descriptor = openSync(store.path(name), constants.O_RDONLY | constants.O_NOFOLLOW);
  try {
    if (!readFileSync(descriptor).equals(known)) return false;
    await store.write(name, data);
    if (known.length > 0) await setTimeout(STRAGGLER_MS);
    const late = readFileSync(descriptor, 'utf8');
    if (late) store.append(name, `\n${late}`);
    return true;
  } finally {
    closeSync(descriptor);
  }
}
