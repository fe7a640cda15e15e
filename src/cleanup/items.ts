import type { Stats } from 'node:fs';
import { unless } from '#base/errors';
import type { Store } from '#base/store/store';
import { MINUTE_MS } from '#base/text/format';

/** What may be pruned, least valuable first. A `leftover` goes whatever its age and the store's size. */
export const PRUNABLE = [
  'leftover',
  'log',
  'earlier_checkpoint',
  'journal',
  'last_checkpoint',
  'unsaved_journal',
] as const;

export const KEPT = ['written', 'live', 'stream_latest', 'newer', 'tracked', 'project'] as const;

export const KINDS = [...PRUNABLE, ...KEPT] as const;

export type Prunable = (typeof PRUNABLE)[number];
export type Kept = (typeof KEPT)[number];

export interface Weighed {
  kind: Prunable | Kept;
  /** When it was last of use. */
  time: number;
  bytes: number;
}

/** Files and folders that stay or go together. */
export interface Item extends Weighed {
  names: string[];
  sessionHash?: string;
  generation?: number;
}

export interface StoreEntry {
  name: string;
  stats: Stats;
}

/** A write takes milliseconds and a hook is stopped after 15 s, so nothing this old has a running writer. */
const WRITER_GRACE_MS = MINUTE_MS;

export function makeItem(kind: Item['kind'], entries: StoreEntry[]): Item {
  return {
    kind,
    names: entries.map(({ name }) => name),
    time: entries.reduce((latest, { stats }) => Math.max(latest, stats.mtimeMs), 0),
    bytes: entries.reduce((sum, { stats }) => sum + Math.max(stats.size, stats.blocks * 512), 0),
  };
}

export function isPrunable({ kind }: Pick<Weighed, 'kind'>): boolean {
  return PRUNABLE.some((prunable) => prunable === kind);
}

/** Sorts the least valuable first: by kind, then the oldest. */
export function byWorth(a: Weighed, b: Weighed): number {
  return KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind) || a.time - b.time;
}

export function totalBytes(items: { bytes: number }[]): number {
  return items.reduce((sum, { bytes }) => sum + bytes, 0);
}

export function entryAt(store: Store, name: string): StoreEntry[] {
  const stats = unless(['EACCES'], () => store.stat(name));
  return stats ? [{ name, stats }] : [];
}

/** A file, or a folder followed by all that is in it. A symlink is an entry and is not followed. */
export function walk(store: Store, name: string): StoreEntry[] {
  return entryAt(store, name).flatMap((entry) => [
    entry,
    ...namesIn(store, name).flatMap((child) => walk(store, name === '.' ? child : `${name}/${child}`)),
  ]);
}

/** Whatever is not a folder that we may read is empty, so that one planted link does not stop a survey. */
export function namesIn(store: Store, directory: string): string[] {
  return unless(['EACCES'], () => (store.stat(directory)?.isDirectory() ? store.list(directory) : [])) ?? [];
}

/** write-file-atomic writes `<name>.<number>` and renames it. */
export function isTemporary(name: string): boolean {
  return /\.[a-z]+\.\d+$/.test(name);
}

export function isAbandoned({ stats }: StoreEntry): boolean {
  return Date.now() - stats.mtimeMs > WRITER_GRACE_MS;
}

/** Splits off the temporary files: a dead writer's as leftovers, a running one's as kept. */
export function withoutTemporary(entries: StoreEntry[]): { lasting: StoreEntry[]; temporary: Item[] } {
  const isLasting = ({ name, stats }: StoreEntry): boolean => !stats.isFile() || !isTemporary(name);
  return {
    lasting: entries.filter(isLasting),
    temporary: entries
      .filter((entry) => !isLasting(entry))
      .map((entry) => makeItem(isAbandoned(entry) ? 'leftover' : 'live', [entry])),
  };
}
