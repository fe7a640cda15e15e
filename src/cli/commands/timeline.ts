import type { Command } from 'commander';

export function registerTimeline(_program: Command): void {}
