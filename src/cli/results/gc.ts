import { formatSize } from '#base/text/format';
import { table } from '#base/text/layout';
import type { Amount, Collection } from '#cleanup/gc';
import type { Item } from '#cleanup/items';

const LABELS: Record<Item['kind'], string> = {
  leftover: 'leftovers of stopped processes',
  log: 'logs',
  earlier_checkpoint: 'automatic checkpoints that later ones replace',
  journal: 'journals whose work was saved',
  last_checkpoint: "sessions' last automatic checkpoints",
  unsaved_journal: 'journals with work that no checkpoint holds',
  written: 'checkpoints that a person or an agent wrote',
  live: 'records of live sessions',
  stream_latest: "streams' latest checkpoints",
  newer: 'records from a newer harn (upgrade to prune them)',
  tracked: 'files that Git tracks',
  project: 'tasks, pins, shared copies, indexes and folders',
};

export function collectionLines(collection: Collection): string[] {
  const { dry_run, removed, kept, bytes_before, bytes_after, cap_bytes, max_age_days } = collection;
  if (bytes_before === 0) return ['Nothing to prune: harn has stored nothing here.'];
  const freed = formatSize(bytes_before - bytes_after);
  const held = kept.filter(({ kind }) => collection.over_cap || kind === 'newer');
  return [
    ...(removed.length === 0 ? ['Nothing to prune.'] : [`${dry_run ? 'Would remove' : 'Removed'} ${freed}:`]),
    ...amountLines(removed),
    ...(held.length > 0 ? ['Kept:', ...amountLines(held)] : []),
    `The store ${dry_run && removed.length > 0 ? 'would take' : 'takes'} ${formatSize(bytes_after)}. Limits: ${formatSize(cap_bytes)}, ${max_age_days} days.`,
    ...(dry_run ? ['Dry run: nothing was removed.'] : []),
  ];
}

function amountLines(amounts: Amount<Item['kind']>[]): string[] {
  const rows = amounts.map(({ kind, count, bytes }) => [LABELS[kind], String(count), formatSize(bytes)]);
  return table(rows).map((line) => `  ${line}`);
}
