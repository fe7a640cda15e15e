import type { Project } from '#base/project/project';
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

interface Outcome {
  removed: Item[];
  left: Item[];
}

/** Prunes the whole store now, or with `dryRun` only says what would go. */
export async function collectGarbage(project: Project, { dryRun = false } = {}): Promise<Collection> {
  const { settings } = project;
  const items = await survey(project);
  const chosen = chooseFromAll(items, settings.retention);
  const { removed, left } = dryRun ? asIfRemoved(items, chosen) : await prune(project, items, chosen);
  const bytes_after = totalBytes(left);
  return {
    dry_run: dryRun,
    bytes_before: totalBytes(items),
    bytes_after,
    cap_bytes: capBytes(settings.retention),
    max_age_days: settings.retention.max_age_days,
    over_cap: bytes_after > capBytes(settings.retention),
    removed: amounts(PRUNABLE, removed),
    kept: amounts(KEPT, left),
  };
}

async function survey(project: Project): Promise<Item[]> {
  return project.store.exists() ? sparingTracked(project, surveyStore(project).items) : [];
}

function asIfRemoved(items: Item[], chosen: Item[]): Outcome {
  const gone = new Set(chosen);
  return { removed: chosen, left: items.filter((item) => !gone.has(item)) };
}

/** Measures again afterwards, since retiring generations takes a little room of its own. */
async function prune(project: Project, items: Item[], chosen: Item[]): Promise<Outcome> {
  const removed = removeItems(project, chosen);
  await trimStreamIndexes(project.store, items);
  forgetSweep(project.store);
  if (removed.length === 0) return { removed, left: items };
  const left = await survey(project);
  const more = removeItems(project, chooseFromAll(left, project.settings.retention));
  return { removed: [...removed, ...more], left: asIfRemoved(left, more).left };
}

function amounts<Kind extends Item['kind']>(kinds: readonly Kind[], items: Item[]): Amount<Kind>[] {
  return kinds
    .map((kind) => {
      const ofKind = items.filter((item) => item.kind === kind);
      return { kind, count: ofKind.length, bytes: totalBytes(ofKind) };
    })
    .filter(({ count }) => count > 0);
}
