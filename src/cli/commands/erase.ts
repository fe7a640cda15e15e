import type { Command } from 'commander';

export function registerErase(_program: Command): void {}
