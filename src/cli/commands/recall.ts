import { type Command, Option } from 'commander';
import { wrap } from '#base/text/layout';
import { chooseSession } from '#recovery/work/choose';
import type { SessionChoice } from '#session/resolve';
import { describeRecall } from '#views/history/describe-recall';
import { DEFAULT_RECALL_LIMIT, recall } from '#views/history/recall';
import { sayChosen } from '../chosen.ts';
import { currentProject, type JsonOption, sessionOption, wholeNumber, withExample } from '../options.ts';
import { printResult } from '../output.ts';

export function registerRecall(program: Command): void {
  const command = program
    .command('recall')
    .description('search what was said, run and noted')
    .argument('<words...>', 'a match holds all of them, in any order and letter case')
    .addOption(new Option('--all-sessions', 'search every session of the project').conflicts('session'))
    .addOption(sessionOption())
    .option('--limit <number>', 'the most matches to show', wholeNumber, DEFAULT_RECALL_LIMIT)
    .option('--json', 'print JSON')
    .action(
      async (
        words: string[],
        flags: SessionChoice & JsonOption & { allSessions?: boolean; limit: number },
      ) => {
        const here = await currentProject();
        const chosen = flags.allSessions ? undefined : await chooseSession(here, flags);
        const result = await recall(chosen?.project ?? here, words.join(' '), {
          ...flags,
          of: chosen?.instance,
        });
        if (chosen) sayChosen(chosen, flags);
        printResult(flags, result, () => describeRecall(result, wrap));
      },
    );
  withExample(command, 'harn recall retry jitter', 'harn recall migration --all-sessions');
}
