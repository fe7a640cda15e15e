import type { Command } from 'commander';

export function registerRecall(_program: Command): void {}
