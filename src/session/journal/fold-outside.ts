import type { McpCall } from '../dialogue/schema.ts';
import { countOmitted } from '../work.ts';
import type { InstanceState } from './state.ts';

const MAX_MCP_CALLS = 30;
const MAX_READS = 60;
const MOST_READ = 6;

export function addMcpCall(instance: InstanceState, added: McpCall): void {
  const isRepeat = ({ call, subject, result }: McpCall): boolean =>
    call === added.call && subject === added.subject && result === added.result;
  const calls = [...instance.mcp_calls.filter((earlier) => !isRepeat(earlier)), added];
  instance.mcp_calls = calls.slice(-MAX_MCP_CALLS);
  countOmitted(instance.omitted, 'mcp_calls', calls.length - MAX_MCP_CALLS);
}

export function addRead(instance: InstanceState, path: string): void {
  const times = 1 + (instance.reads.find((read) => read.path === path)?.times ?? 0);
  const reads = instance.reads.filter((read) => read.path !== path);
  const fewest = Math.min(...reads.map((read) => read.times));
  const dropped = reads.length >= MAX_READS && reads.find((read) => read.times === fewest);
  instance.reads = [...reads.filter((read) => read !== dropped), { path, times }];
}

/** Oldest or least read first, like every list of the work. */
export function mostRead({ reads, edits }: InstanceState): string[] {
  const edited = new Set(edits.map(({ path }) => path));
  return reads
    .filter(({ path }) => !edited.has(path))
    .sort((a, b) => a.times - b.times)
    .slice(-MOST_READ)
    .map(({ path }) => path);
}
