import { statfsSync } from 'node:fs';
import type { Project } from '#base/project/project';
import { LAYOUT } from '#base/store/layout';
import { GITIGNORE, STORE_NAME, type Store } from '#base/store/store';
import { count, formatSize } from '#base/text/format';
import { capBytes } from '#cleanup/choose';
import { isPrunable, makeItem, type StoreEntry, walk, withoutTemporary } from '#cleanup/items';
import { lastErasure, witnessedSessions } from '#session/loss';
import { type Check, guarded, ok, problem, RUN_FIX, storePaths, warning } from './check.ts';
import { permissionChecks, writable } from './permission-checks.ts';
import { recordChecks, untracked } from './record-checks.ts';

const FULL_DISK_BYTES = 1024 * 1024;

export async function storeChecks(project: Project): Promise<Check[]> {
  const { store } = project;
  if (!store.exists())
    return [
      deleted(project) ?? ok('store', 'There is no store yet; the first hook makes it.'),
      ...writable(project.root),
    ];
  const entries = walk(store, '.');
  const checks = [
    ...[deleted(project) ?? []].flat(),
    ...oddEntries(entries),
    ...(await guarded('records', () => recordChecks(project))),
    ...(await guarded('gitignore', () => ignoreFile(store))),
    ...(await leftovers(project, entries)),
    ...(await guarded('disk', () => freeSpace(store))),
    ...(await permissionChecks(project, entries)),
  ];
  const isSound = checks.every(({ status }) => status === 'ok');
  return [size(project, entries, isSound), ...checks];
}

/** Sessions were recorded here, and the store has no trace of any hook's run. */
function deleted(project: Project): Check | undefined {
  const [latest] = witnessedSessions(project);
  if (!latest || latest.time <= lastErasure(project) || project.store.stat(LAYOUT.seen)) return undefined;
  return warning(
    'deleted',
    'The store was deleted, as by `git clean -x` or `git stash --all`, with its sessions, tasks and pins.',
    `\`harn import\` reads sessions again from the hosts' transcripts. To spare the store, add \`-e ${STORE_NAME}\` to \`git clean\`.`,
  );
}

function size({ settings }: Project, entries: StoreEntry[], isSound: boolean): Check {
  const { bytes } = makeItem('project', entries);
  const cap = capBytes(settings.retention);
  const message = `The store ${isSound ? 'is sound and ' : ''}takes ${formatSize(bytes)}; its cap is ${formatSize(cap)}.`;
  return bytes > cap ? warning('store', message, 'Run `harn gc`.') : ok('store', message);
}

function oddEntries(entries: StoreEntry[]): Check[] {
  const odd = entries.filter(({ stats }) => !stats.isFile() && !stats.isDirectory()).map(({ name }) => name);
  if (odd.length === 0) return [];
  const message = `The store holds a symlink or special file, which harn never follows: ${storePaths(odd)}.`;
  return [problem('links', message, 'Remove it. harn makes what it needs in its place.')];
}

function ignoreFile(store: Store): Check[] {
  const isEmpty = store.list('.').every((name) => name === LAYOUT.shared);
  if (isEmpty || store.read('.gitignore')?.toString().replaceAll('\r', '') === GITIGNORE) return [];
  const message = `${STORE_NAME}/.gitignore is missing or changed, so \`git add\` could take your prompts.`;
  return [
    problem('gitignore', message, RUN_FIX, async () => {
      await store.write('.gitignore', GITIGNORE);
      return `Restored ${STORE_NAME}/.gitignore.`;
    }),
  ];
}

async function leftovers(project: Project, entries: StoreEntry[]): Promise<Check[]> {
  const dead = withoutTemporary(entries).temporary.filter(isPrunable);
  const names = await untracked(
    project,
    dead.flatMap((item) => item.names),
  );
  if (names.length === 0) return [];
  const files = count(names.length, 'temporary file');
  return [
    warning('temporary_files', `Stopped processes left ${files}.`, RUN_FIX, () => {
      for (const name of names) project.store.remove(name);
      return `Removed ${files}.`;
    }),
  ];
}

function freeSpace({ directory }: Store): Check[] {
  const { bavail, bsize, blocks } = statfsSync(directory);
  // Some network file systems report no size at all.
  if (blocks === 0 || bavail * bsize >= FULL_DISK_BYTES) return [];
  return [
    problem('disk', 'The disk is full, so hooks cannot record.', 'Free some space; `harn gc` may help.'),
  ];
}
