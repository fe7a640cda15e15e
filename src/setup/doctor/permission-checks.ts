import { accessSync, constants } from 'node:fs';
import { errorCode } from '#base/errors';
import type { Project } from '#base/project/project';
import { LAYOUT } from '#base/store/layout';
import type { Store } from '#base/store/store';
import { count } from '#base/text/format';
import { quoteName } from '#base/text/quote';
import { isTracked } from '#checkout/tracked';
import { type StoreEntry, walk } from '#cleanup/items';
import { type Check, ok, problem, RUN_FIX, storePaths } from './check.ts';

export async function permissionChecks(project: Project, entries: StoreEntry[]): Promise<Check[]> {
  const { store } = project;
  // Git makes these with its own modes, and a clone's store folder too.
  const cameWithClone = await isTracked(project, [LAYOUT.shared]);
  const isPublic = (name: string): boolean =>
    name === '.gitignore' || name.split('/')[0] === LAYOUT.shared || (name === '.' && cameWithClone);
  const isWrong = ({ name, stats }: StoreEntry): boolean => {
    const needed = stats.isDirectory() ? 0o700 : 0o600;
    return (stats.mode & needed) !== needed || (stats.mode & (isPublic(name) ? 0o002 : 0o077)) !== 0;
  };
  const wrong = filesAndFolders(entries)
    .filter(isWrong)
    .map(({ name }) => name);
  if (wrong.length > 0) {
    const message = `Open to other users, or closed to you: ${storePaths(wrong)}.`;
    return [problem('permissions', message, RUN_FIX, () => makePrivate(store, isWrong))];
  }
  const [denied] = filesAndFolders(entries).flatMap(({ name }) => writable(store.path(name)));
  return [denied ?? ok('permissions', 'Only you can read your records, and you can write them.')];
}

export function writable(file: string): Check[] {
  try {
    accessSync(file, constants.W_OK);
    return [];
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return [];
    const message = `${quoteName(file)} cannot be written from here (${errorCode(error)}).`;
    return [
      problem(
        'permissions',
        message,
        "Make it yours with chown, on a writable disk. In an agent's sandbox, ask again from a terminal.",
      ),
    ];
  }
}

/** Opening a folder can bring more to light, so it looks again until nothing new is wrong. */
function makePrivate(store: Store, isWrong: (entry: StoreEntry) => boolean): string {
  const done = new Set<string>();
  while (true) {
    const wrong = filesAndFolders(walk(store, '.')).filter(
      (entry) => isWrong(entry) && !done.has(entry.name),
    );
    if (wrong.length === 0) return `Made ${count(done.size, 'file or folder', 'files and folders')} private.`;
    for (const { name } of wrong) {
      store.makePrivate(name);
      done.add(name);
    }
  }
}

function filesAndFolders(entries: StoreEntry[]): StoreEntry[] {
  return entries.filter(({ stats }) => stats.isFile() || stats.isDirectory());
}
