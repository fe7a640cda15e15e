import path from 'node:path';
import * as v from 'valibot';
import type { Project } from '#base/project/project';
import { Texts } from '#base/store/fields';
import { LAYOUT } from '#base/store/layout';
import { readRecord, serialize } from '#base/store/records';
import { isTracked } from '#checkout/tracked';

const MAX_ENTRIES = 600;
/** Each entry is a hash of a file's text with the modules that it names, least recently used first. */
const CacheSchema = v.object({ entries: v.array(v.tuple([v.string(), Texts])) });

/** Loading a parser costs more than starting Node, so what it found is kept for as long as the text is the same. */
export class SpecifierCache {
  private hasNews = false;

  private constructor(
    private readonly project: Project,
    private readonly entries: Map<string, string[]>,
    private readonly isWritable: boolean,
  ) {}

  static async open(project: Project): Promise<SpecifierCache> {
    const { record, problem } = readRecord(project.store, LAYOUT.imports, CacheSchema);
    const isPlanted = problem !== 'missing' && (await isTracked(project, [LAYOUT.imports]));
    const isWritable = !isPlanted && problem !== 'newer' && project.store.exists();
    return new SpecifierCache(project, new Map(isPlanted ? [] : record?.entries), isWritable);
  }

  async specifiers(
    file: string,
    text: string,
    parse: () => Promise<string[] | undefined>,
  ): Promise<string[] | undefined> {
    const { store, privacy } = this.project;
    const key = store.hash(text) + path.posix.extname(file);
    const found = this.entries.get(key) ?? (await parse())?.map(privacy.redact);
    if (!found) return undefined;
    const wasKnown = this.entries.delete(key);
    this.hasNews ||= !wasKnown;
    this.entries.set(key, found);
    return found;
  }

  /** It only saves time, so a store that cannot take it is no failure. */
  async save(): Promise<void> {
    if (!this.hasNews || !this.isWritable) return;
    const entries = [...this.entries].slice(-MAX_ENTRIES);
    await this.project.store
      .write(LAYOUT.imports, serialize({ entries }), { durable: false })
      .catch(() => undefined);
  }
}
