import { HASH_PATTERN } from '#base/store/fields';
import { LAYOUT, type SessionFiles, sessionFilesByHash } from '#base/store/layout';
import type { Store } from '#base/store/store';

/** Every session's folder, most recently written first. */
export function sessionFolders(store: Store): SessionFiles[] {
  return store
    .list(LAYOUT.sessions)
    .filter((name) => HASH_PATTERN.test(name) && store.stat(`${LAYOUT.sessions}/${name}`)?.isDirectory())
    .map((hash) => sessionFilesByHash(store, hash))
    .map((files) => ({ files, time: store.stat(files.journal)?.mtimeMs ?? 0 }))
    .sort((a, b) => b.time - a.time)
    .map(({ files }) => files);
}
