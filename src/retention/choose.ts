import type { Settings } from '../config/schema.ts';
import { DAY_MS } from '../text/format.ts';
import { byWorth, type Item, isPrunable, totalBytes, type Weighed } from './items.ts';

type Retention = Settings['retention'];

/** Leaves room, so that the next checkpoint does not put the store over its cap again. */
const FILL_AFTER_PRUNING = 0.9;

export function capBytes({ max_total_mb }: Retention): number {
  return max_total_mb * 1024 * 1024;
}

/** Whether it goes however small the store is. */
export function isExpired(item: Weighed, { max_age_days }: Retention): boolean {
  return item.kind === 'leftover' || (isPrunable(item) && Date.now() - item.time > max_age_days * DAY_MS);
}

/** What goes, given every item in the store. */
export function chooseFromAll(items: Item[], retention: Retention): Item[] {
  const current = items.filter((item) => !isExpired(item, retention));
  return [
    ...items.filter((item) => isExpired(item, retention)),
    ...overCap(current, retention).map(({ item }) => item),
  ];
}

/** The least valuable things, oldest first within a kind, with how much of each has to go. */
export function overCap<T extends Weighed>(items: T[], retention: Retention): { item: T; bytes: number }[] {
  if (totalBytes(items) <= capBytes(retention)) return [];
  let excess = totalBytes(items) - Math.floor(capBytes(retention) * FILL_AFTER_PRUNING);
  return items
    .filter(isPrunable)
    .sort(byWorth)
    .map((item) => {
      const bytes = Math.min(item.bytes, excess);
      excess -= bytes;
      return { item, bytes };
    })
    .filter(({ bytes }) => bytes > 0);
}
