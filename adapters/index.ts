import type { Adapter } from './adapter.ts';
import { claudeCode } from './claude-code/index.ts';
import { codex } from './codex/index.ts';
import { copilot } from './copilot/index.ts';
import { cursor } from './cursor/index.ts';
import { gemini } from './gemini/index.ts';
import type { HostSetup } from './host-setup.ts';
import { opencode } from './opencode/index.ts';

export const ADAPTER_IDS = ['claude-code', 'codex', 'cursor', 'gemini', 'copilot', 'opencode'] as const;

/** The one table of hosts. Everything else about a host is reached from its row. */
const BY_ID: Record<(typeof ADAPTER_IDS)[number], Omit<Adapter, 'id'>> = {
  'claude-code': claudeCode,
  codex,
  cursor,
  gemini,
  copilot,
  opencode,
};

export const ADAPTERS: readonly Adapter[] = ADAPTER_IDS.map((id) => ({ id, ...BY_ID[id] }));

export function findAdapter(id: string | null | undefined): Adapter | undefined {
  return ADAPTERS.find((adapter) => adapter.id === id);
}

/** An adapter with its set-up loaded. */
export type Host = Adapter & HostSetup;

/** The hosts with these ids, or with none all of them. */
export function loadHosts(ids: readonly string[] = []): Promise<Host[]> {
  const wanted = ADAPTERS.filter(({ id }) => ids.length === 0 || ids.includes(id));
  return Promise.all(wanted.map(async (adapter) => ({ ...adapter, ...(await adapter.loadSetup()).setup })));
}
