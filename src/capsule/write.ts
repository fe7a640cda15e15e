import type { SessionFiles } from '#base/store/layout';
import { serialize } from '#base/store/records';
import type { Store } from '#base/store/store';
import type { Snapshot } from '#checkout/snapshot';
import type { Diff } from './diff.ts';
import { listGenerations, type StoredCapsule } from './read.ts';
import { lastRetiredGeneration } from './retired.ts';
import type { Capsule } from './schema.ts';

/**
 * The one writer of capsules. Making the attachments folder reserves a generation, which needs no lock:
 * racers get distinct ones, and a killed process leaves at most a gap.
 */
export async function writeCapsule(
  store: Store,
  files: SessionFiles,
  draft: Capsule,
  snapshot: Snapshot,
  diff?: Diff,
): Promise<StoredCapsule> {
  const highest = Math.max(listGenerations(store, files)[0] ?? 0, lastRetiredGeneration(store, files));
  let generation = Math.max(draft.generation, highest + 1);
  while (!store.claimDirectory(files.attachment(generation))) generation++;
  const capsule = { ...draft, generation };
  const name = files.capsule(generation);
  try {
    // No reader looks in the folder before its capsule exists, so this need not be atomic.
    if (snapshot.state === 'known')
      store.claim(files.attachment(generation, 'manifest.json'), serialize(snapshot));
    if (diff) await store.write(files.attachment(generation, 'diff.json'), serialize(diff));
    await store.write(name, JSON.stringify(capsule));
  } catch (error) {
    if (!store.stat(name)) store.remove(files.attachment(generation));
    throw error;
  }
  return { capsule, path: store.path(name), files, fromRepository: false };
}
