import type { Command } from 'commander';
import { withExample } from '../options.ts';
import { registerCorrect } from './checkpoint-correct.ts';
import { registerCreate } from './checkpoint-create.ts';
import { registerList } from './checkpoint-list.ts';
import { registerShow } from './checkpoint-show.ts';
import { registerStatus } from './checkpoint-status.ts';

export function registerCheckpoint(program: Command): void {
  const checkpoint = program
    .command('checkpoint')
    .usage('[message] [options] | <command>')
    .description('save, inspect, list and correct checkpoints');
  registerCreate(checkpoint);
  registerStatus(checkpoint);
  registerShow(checkpoint);
  registerList(checkpoint);
  registerCorrect(checkpoint);
  withExample(
    checkpoint,
    'harn checkpoint "Backoff is in" --done "Backoff helper" --next "Add flags"',
    'harn checkpoint create --help',
  );
}
