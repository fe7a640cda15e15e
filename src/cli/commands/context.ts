import type { Command } from 'commander';

export function registerContext(_program: Command): void {}
