import type { Counters } from '../events.ts';
import { amount, type Fields, fields, integer } from '../payload.ts';

export function readCounters(records: Fields[], toolUseId?: string): Counters {
  const counters: Counters = {};
  let sinceCompaction = true;
  for (const record of records) {
    if (record.type === 'compacted') sinceCompaction = false;
    const payload = fields(record.payload);
    const info = fields(payload.info);
    const item = fields(payload.item);
    if (sinceCompaction) {
      const usage = record.type === 'token_usage_record' ? payload.usage : info.last_token_usage;
      counters.usedTokens ??= amount(fields(usage).total_tokens);
    }
    counters.windowTokens ??= amount(info.model_context_window) ?? amount(payload.model_context_window);
    if (toolUseId && item.type === 'CommandExecution' && item.id === toolUseId) {
      counters.exitCode ??= integer(item.exit_code);
    }
  }
  return counters;
}
