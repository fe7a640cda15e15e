import { expect, test } from 'vitest';
import { scratch } from '../support/index.ts';

test('a refused command line points to the one that was meant', () => {
  const box = scratch();
  for (const [typed, meant] of [
    ['list', 'harn checkpoint list'],
    ['ls', 'harn sessions'],
    ['save', 'harn handoff save'],
    ['init --mcp claude-code', 'harn init --mcp --adapter claude-code'],
    ['uninstall Codex -y', 'harn uninstall --yes --adapter codex'],
  ]) {
    const { status, stderr } = box.tryHarn(typed.split(' '));
    expect([status, stderr]).toEqual([1, expect.stringContaining(`  ${meant}\n`)]);
  }
});
