import type { Command } from 'commander';

export function registerForHosts(_program: Command): void {}
