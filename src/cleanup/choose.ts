import type { Settings } from '#base/settings/settings';
import { DAY_MS } from '#base/text/format';
import { byWorth, type Item, isPrunable, totalBytes, type Weighed } from './items.ts';

type Retention = Settings['retention'];

/** Leaves room, so that the next checkpoint does not put the store over its cap again. */
const FILL_AFTER_PRUNING = 0.9;
const RECENT_MS = 3 * DAY_MS;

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
  const cap = capBytes(retention);
  let total = totalBytes(items);
  if (total <= cap) return [];
  const prunable = items.filter(isPrunable).sort(byWorth);
  const canReachCap = total - totalBytes(prunable) <= cap;
  return prunable.flatMap((item) => {
    // Recent work is given up for the cap itself, never for spare room or in vain.
    const target = isRecentWork(item) ? (canReachCap ? cap : total) : Math.floor(cap * FILL_AFTER_PRUNING);
    const bytes = Math.min(item.bytes, total - target);
    if (bytes <= 0) return [];
    total -= item.bytes;
    return [{ item, bytes }];
  });
}

function isRecentWork({ kind, time }: Weighed): boolean {
  return (kind === 'last_checkpoint' || kind === 'unsaved_journal') && Date.now() - time < RECENT_MS;
}
