import type { Adapter } from './adapter.ts';
import { claudeCode } from './claude-code/index.ts';
import { codex } from './codex/index.ts';
import { cursor } from './cursor/index.ts';

export const ADAPTERS: readonly Adapter[] = [claudeCode, codex, cursor];
export const ADAPTER_IDS: readonly string[] = ADAPTERS.map((adapter) => adapter.id);

export function findAdapter(id: string | null | undefined): Adapter | undefined {
  return ADAPTERS.find((adapter) => adapter.id === id);
}
