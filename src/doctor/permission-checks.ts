import { accessSync, constants } from 'node:fs';
import { isTracked } from '../checkout/tracked.ts';
import { errorCode } from '../errors.ts';
import type { Project } from '../project/project.ts';
import { type StoreEntry, walk } from '../retention/items.ts';
import { LAYOUT } from '../store/layout.ts';
import { count } from '../text/format.ts';
import { quoteName } from '../text/quote.ts';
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
  const wrongAmong = (all: StoreEntry[]): string[] =>
    all
      .filter((entry) => (entry.stats.isFile() || entry.stats.isDirectory()) && isWrong(entry))
      .map(({ name }) => name);
  const wrong = wrongAmong(entries);
  if (wrong.length === 0) {
    const denied = entries
      .filter(({ stats }) => stats.isFile() || stats.isDirectory())
      .flatMap(({ name }) => writable(store.path(name)));
    return denied.length > 0
      ? denied.slice(0, 1)
      : [ok('permissions', 'Only you can read your records, and you can write them.')];
  }
  return [
    problem('permissions', `Open to other users, or closed to you: ${storePaths(wrong)}.`, RUN_FIX, () => {
      // Opening a folder can bring more to light.
      const done = new Set<string>();
      for (
        let names = wrong;
        names.length > 0;
        names = wrongAmong(walk(store, '.')).filter((name) => !done.has(name))
      ) {
        for (const name of names) store.makePrivate(name);
        for (const name of names) done.add(name);
      }
      return `Made ${count(done.size, 'file or folder', 'files and folders')} private.`;
    }),
  ];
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
