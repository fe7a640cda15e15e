import type { Project } from '../project/project.ts';
import { capBytes, chooseFromAll } from './choose.ts';
import { type Item, KEPT, type Kept, PRUNABLE, type Prunable, totalBytes } from './items.ts';
import { removeItems, sparingTracked, trimStreamIndexes } from './remove.ts';
import { surveyStore } from './survey.ts';
import { forgetSweep } from './sweep.ts';

export interface Amount<Kind> {
  kind: Kind;
  count: number;
  bytes: number;
}

export interface Collection {
  dry_run: boolean;
  bytes_before: number;
  bytes_after: number;
  cap_bytes: number;
  max_age_days: number;
  /** What may not be pruned passes the cap by itself. */
  over_cap: boolean;
  removed: Amount<Prunable>[];
  /** What is never pruned. */
  kept: Amount<Kept>[];
}

/** Prunes the whole store now, or with `dryRun` only says what would go. */
export async function collectGarbage(project: Project, { dryRun = false } = {}): Promise<Collection> {
  const { store, settings } = project;
  const items = store.exists() ? await sparingTracked(project, surveyStore(project).items) : [];
  const chosen = chooseFromAll(items, settings.retention);
  const removed = dryRun ? chosen : removeItems(project, chosen);
  if (!dryRun) {
    await trimStreamIndexes(store, items);
    forgetSweep(store);
  }
  const bytes_after = totalBytes(items) - totalBytes(removed);
  return {
    dry_run: dryRun,
    bytes_before: totalBytes(items),
    bytes_after,
    cap_bytes: capBytes(settings.retention),
    max_age_days: settings.retention.max_age_days,
    over_cap: bytes_after > capBytes(settings.retention),
    removed: amounts(PRUNABLE, removed),
    kept: amounts(KEPT, items),
  };
}

function amounts<Kind extends Item['kind']>(kinds: readonly Kind[], items: Item[]): Amount<Kind>[] {
  return kinds
    .map((kind) => {
      const ofKind = items.filter((item) => item.kind === kind);
      return { kind, count: ofKind.length, bytes: totalBytes(ofKind) };
    })
    .filter(({ count }) => count > 0);
}
