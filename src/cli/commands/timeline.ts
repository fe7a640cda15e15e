import type { Command } from 'commander';
import type { SessionChoice } from '#session/resolve';
import { sessionTimeline } from '#views/history/timeline';
import { timelineLines } from '#views/terminal/timeline';
import {
  currentProject,
  type JsonOption,
  wholeNumber,
  withExample,
  withInstanceOptions,
} from '../options.ts';
import { printResult } from '../output.ts';

const DEFAULT_LIMIT = 40;

export function registerTimeline(program: Command): void {
  const command = withInstanceOptions(program.command('timeline'))
    .description("show a session's turns, checkpoints and failures")
    .option('--limit <number>', 'how many of the latest events to list', wholeNumber, DEFAULT_LIMIT)
    .option('--json', 'print JSON')
    .action(async (flags: SessionChoice & JsonOption & { limit: number }) => {
      printResult(flags, await sessionTimeline(await currentProject(), flags, flags.limit), timelineLines);
    });
  withExample(command, 'harn timeline', 'harn timeline --limit 200');
}
