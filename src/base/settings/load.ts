import { lstatSync, statSync } from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import { errorMessage } from '../errors.ts';
import { readRegularFile } from '../store/files.ts';
import { LAYOUT, settingsNoticeFile } from '../store/layout.ts';
import { readRecord, serialize } from '../store/records.ts';
import type { Store } from '../store/store.ts';
import { homeDirectory } from './home.ts';
import type { LoadedSettings, SettingsSource } from './resolve.ts';
import { settingsSchema } from './schema.ts';
import { defaultSettings, SETTINGS_FILE } from './settings.ts';

const MAX_SETTINGS_BYTES = 256 * 1024;
/** Raise this when the same files come to mean other settings, so that no earlier result is used. */
const RULES_VERSION = 3;

/**
 * The user's own settings, overridden by the project's. Parsing YAML costs more than a whole journal hook,
 * so the result is cached by content; the cache is also the memory of the last valid settings.
 * The repositories `below` a project that is none itself can only restrict it.
 */
export async function loadSettings(store: Store, worktree: string, below: string[]): Promise<LoadedSettings> {
  const home = homeDirectory();
  const own = home !== worktree ? readSource(home) : undefined;
  const project = readSource(worktree) ?? (store.root === worktree ? undefined : readSource(store.root));
  const sources = [own, project].filter((source) => source !== undefined);
  const inner = below.flatMap((repository) => readSource(repository) ?? []);
  if (sources.length + inner.length === 0) return { settings: defaultSettings(), problem: null };

  // The inode keeps a cache that came with a clone from ever matching.
  const key = store.hash(
    JSON.stringify([
      RULES_VERSION,
      [...sources, ...inner].map((source) =>
        'bytes' in source ? [source.inode, store.hash(source.bytes)] : source,
      ),
    ]),
  );
  const cacheName = `${LAYOUT.settings}/${store.hash(worktree)}.json`;
  const cacheSchema = v.object({
    key: v.string(),
    settings: settingsSchema(),
    problem: v.nullable(v.string()),
  });
  const cached = readRecord(store, cacheName, cacheSchema);
  if (cached.record?.key === key) return cached.record;

  const { resolveSettings, restrictFromBelow } = await import('./resolve.ts');
  const loaded = inner.reduce(
    (outer, source) => restrictFromBelow(outer, source, worktree),
    resolveSettings(sources, cached.record?.settings ?? defaultSettings()),
  );
  if (store.exists() && cached.problem !== 'newer') {
    // A read-only store only means parsing again next time.
    await store
      .write(cacheName, serialize({ key, ...loaded }))
      .then(
        () => loaded.problem !== cached.record?.problem && store.remove(settingsNoticeFile(store, worktree)),
      )
      .catch(() => undefined);
  }
  return loaded;
}

function readSource(directory: string): SettingsSource | undefined {
  const file = path.join(directory, SETTINGS_FILE);
  try {
    if (!lstatSync(file, { throwIfNoEntry: false })) return undefined;
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats) return { file, unreadable: `${file} is a link to a file that is missing.` };
    const bytes = readRegularFile(file, { followLinks: true, maxBytes: MAX_SETTINGS_BYTES });
    return bytes && { file, bytes, inode: stats.ino };
  } catch (error) {
    return { file, unreadable: errorMessage(error) };
  }
}
