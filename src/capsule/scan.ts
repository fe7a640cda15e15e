import glob from 'fast-glob';
import { LAYOUT, sessionFilesByHash } from '../base/store/layout.ts';
import type { Store } from '../base/store/store.ts';
import { readCapsule, type StoredCapsule } from './read.ts';

/** Every readable capsule in the store, oldest first. Slow, so only for when an index fails. */
export function scanCapsules(store: Store): StoredCapsule[] {
  if (store.list(LAYOUT.sessions).length === 0) return [];
  const names = glob.sync('*/capsules/*.json', {
    cwd: store.path(LAYOUT.sessions),
    followSymbolicLinks: false,
    suppressErrors: true,
  });
  return names
    .flatMap((name) => {
      const [, hash, generation] = /^([0-9a-f]{16})\/capsules\/(\d{6,9})\.json$/.exec(name) ?? [];
      const stored = hash
        ? readCapsule(store, sessionFilesByHash(store, hash), Number(generation))
        : 'damaged';
      return typeof stored === 'string' ? [] : [stored];
    })
    .sort((a, b) => Date.parse(a.capsule.created_at) - Date.parse(b.capsule.created_at));
}
