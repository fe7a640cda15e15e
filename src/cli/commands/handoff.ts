import type { Command } from 'commander';

export function registerHandoff(_program: Command): void {}
