import type { Command } from 'commander';
import { chooseSession } from '#recovery/work/choose';
import type { SessionChoice } from '#session/resolve';
import { sessionTimeline } from '#views/history/timeline';
import { timelineLines } from '#views/terminal/timeline';
import { sayChosen } from '../chosen.ts';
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
      const chosen = await chooseSession(await currentProject(), flags);
      printResult(flags, await sessionTimeline(chosen.project, chosen.instance, flags.limit), timelineLines);
      sayChosen(chosen, flags);
    });
  withExample(command, 'harn timeline', 'harn timeline --limit 200');
}
