import type { Command } from 'commander';
import { registerCreate } from './checkpoint-create.ts';
import { registerShow } from './checkpoint-show.ts';
import { registerStatus } from './checkpoint-status.ts';

export function registerCheckpoint(program: Command): void {
  const checkpoint = program.command('checkpoint').description('save, inspect and list checkpoints');
  registerCreate(checkpoint);
  registerStatus(checkpoint);
  registerShow(checkpoint);
}
