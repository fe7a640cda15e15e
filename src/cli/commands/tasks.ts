import type { Command } from 'commander';

export function registerTasks(_program: Command): void {}
