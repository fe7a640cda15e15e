import type { Project } from '#base/project/project';
import { LAYOUT } from '#base/store/layout';
import { readRecord } from '#base/store/records';
import { Store } from '#base/store/store';
import { withoutUserWords } from '#session/facts';
import type { StoredCapsule } from './read.ts';
import { type Capsule, CapsuleSchema, MAX_CAPSULE_BYTES } from './schema.ts';

const MAX_READ = 200;

/** Writes a copy that may be committed, and gives its path. */
export async function shareCapsule(project: Project, capsule: Capsule): Promise<string> {
  const json = (await import('./shared-copy.ts')).sharedCopy(project, capsule);
  const store = sharedStore(project);
  const name = `${LAYOUT.shared}/${capsule.capsule_id}.json`;
  await store.write(name, json);
  store.spare.mend();
  return store.path(name);
}

/** The newest shared checkpoints in this worktree, newest first. */
export function readSharedCapsules(project: Project): StoredCapsule[] {
  const store = sharedStore(project);
  const names = store.list(LAYOUT.shared).filter((name) => name.endsWith('.json'));
  return names
    .sort()
    .reverse()
    .slice(0, MAX_READ)
    .flatMap((file) => {
      const name = `${LAYOUT.shared}/${file}`;
      // Git may add a carriage return, and a formatter much more.
      const { record } = readRecord(store, name, CapsuleSchema, 4 * MAX_CAPSULE_BYTES);
      return record ? asFromRepository({ capsule: record, path: store.path(name), files: undefined }) : [];
    });
}

/** Whatever such a capsule claims that the user said is dropped unread. */
export function asFromRepository({
  capsule,
  ...stored
}: Omit<StoredCapsule, 'fromRepository'>): StoredCapsule {
  return { ...stored, capsule: { ...capsule, work: withoutUserWords(capsule.work) }, fromRepository: true };
}

/** Shared copies live in the worktree, not the main checkout, so that they can be committed on its branch. */
function sharedStore({ store, worktree }: Project): Store {
  return worktree === store.root ? store : new Store(worktree);
}
