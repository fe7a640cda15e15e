import type { Counters } from '../events.ts';
import { amount, type Fields, fields } from '../payload.ts';

const TOKEN_FIELDS = [
  'input_tokens',
  'cache_creation_input_tokens',
  'cache_read_input_tokens',
  'output_tokens',
];

export function readCounters(records: Fields[]): Counters {
  for (const record of records) {
    // Counts from before a compaction describe a context that is gone.
    if (record.subtype === 'compact_boundary') break;
    const usedTokens = record.type === 'assistant' ? totalTokens(fields(record.message).usage) : 0;
    // The host's synthetic replies report zero.
    if (usedTokens > 0) return { usedTokens };
  }
  return {};
}

export function totalTokens(usage: unknown): number {
  return TOKEN_FIELDS.reduce((sum, name) => sum + (amount(fields(usage)[name]) ?? 0), 0);
}
