import { type Command, Option } from 'commander';
import { wrap } from '#base/text/layout';
import { describeRecall } from '#views/history/describe-recall';
import { DEFAULT_RECALL_LIMIT, type RecallOptions, recall } from '#views/history/recall';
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
    .action(async (words: string[], flags: RecallOptions & JsonOption) => {
      const result = await recall(await currentProject(), words.join(' '), flags);
      printResult(flags, result, () => describeRecall(result, wrap));
    });
  withExample(command, 'harn recall retry jitter', 'harn recall migration --all-sessions');
}
