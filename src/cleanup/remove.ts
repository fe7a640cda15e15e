import { errorMessage, HarnError } from '#base/errors';
import type { Project } from '#base/project/project';
import { LAYOUT, type SessionFiles, sessionFilesByHash } from '#base/store/layout';
import { STORE_NAME, type Store } from '#base/store/store';
import { retireGeneration } from '#capsule/retired';
import { listTrackedStoreFiles } from '#checkout/tracked';
import { type Item, isPrunable, namesIn } from './items.ts';
import { generationsOf, sessionHold } from './session-items.ts';
import { trimmedLines, trimStreamIndex } from './stream-indexes.ts';

/** Marks what Git tracks as kept. If Git cannot say, nothing may be removed, so this fails. */
export async function sparingTracked(project: Project, items: Item[]): Promise<Item[]> {
  const listing = await listTrackedStoreFiles(project).catch((error: unknown) => {
    throw new HarnError(
      'git_unavailable',
      `Nothing was pruned: harn could not learn which files Git tracks (${errorMessage(error)}). Make \`git status\` work here.`,
    );
  });
  const tracked = new Set(listing);
  // A tracked folder above a file is a submodule.
  const isTracked = (name: string): boolean =>
    [STORE_NAME, ...name.toLowerCase().split('/')].some((_, index, parts) =>
      tracked.has(parts.slice(0, index + 1).join('/')),
    );
  return items.map((item) => (item.names.some(isTracked) ? { ...item, kind: 'tracked' } : item));
}

/** Removes the items, and gives those that went: a session may have come back to life since the survey. */
export function removeItems(project: Project, items: Item[]): Item[] {
  const { store } = project;
  const bySession = new Map<string | undefined, Item[]>();
  for (const item of items.filter(isPrunable)) {
    const group = bySession.get(item.sessionHash) ?? [];
    bySession.set(item.sessionHash, group);
    group.push(item);
  }
  return [...bySession].flatMap(([hash, group]) => {
    const files = hash === undefined ? undefined : sessionFilesByHash(store, hash);
    const hold = files && sessionHold(project, files);
    const isHeld = hold !== undefined;
    const isNeedless = ({ kind, names }: Item): boolean =>
      kind === 'leftover'
        ? !names.includes(files?.heartbeat ?? '')
        : kind === 'earlier_checkpoint' && hold === 'live';
    const going = isHeld ? group.filter(isNeedless) : group;
    const highest = files && generationsOf(store, files).at(-1);
    if (files && highest && going.some(({ generation }) => generation === highest))
      retireGeneration(store, files, highest);
    for (const name of going.flatMap(({ names }) => names)) store.remove(name);
    if (files && !isHeld) removeEmptyFolders(store, files);
    return going;
  });
}

export function hasUntrimmedIndex(store: Store, items: Item[]): boolean {
  return streamIndexesAmong(items).some((name) => trimmedLines(store, name) !== undefined);
}

export async function trimStreamIndexes(store: Store, items: Item[]): Promise<void> {
  for (const name of streamIndexesAmong(items)) await trimStreamIndex(store, name);
}

function streamIndexesAmong(items: Item[]): string[] {
  return items
    .flatMap(({ kind, names }) => (kind === 'project' ? names : []))
    .filter((name) => name.startsWith(`${LAYOUT.streams}/`));
}

function removeEmptyFolders(store: Store, files: SessionFiles): void {
  for (const folder of [files.capsules, files.attachments, files.directory]) {
    if (namesIn(store, folder).length === 0) store.remove(folder);
  }
}
