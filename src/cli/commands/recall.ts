import { type Command, Option } from 'commander';
import { describeRecall } from '../../history/describe-recall.ts';
import type { RecallOptions } from '../../history/recall.ts';
import { DEFAULT_RECALL_LIMIT, recall } from '../../history/recall.ts';
import { currentProject, type JsonOption, wholeNumber, withExample } from '../options.ts';
import { printResult, wrap } from '../output.ts';

export function registerRecall(program: Command): void {
  const command = program
    .command('recall')
    .description('search what was said, run and noted')
    .argument('<words...>', 'a match holds all of them, in any order and letter case')
    .addOption(new Option('--all-sessions', 'search every session of the project').conflicts('session'))
    .option('--session <id>', 'the session (default: the one at work here)')
    .option('--limit <number>', 'the most matches to show', wholeNumber, DEFAULT_RECALL_LIMIT)
    .option('--json', 'print JSON')
    .action(async (words: string[], flags: RecallOptions & JsonOption) => {
      const result = await recall(await currentProject(), words.join(' '), flags);
      printResult(flags, result, () => describeRecall(result, wrap));
    });
  withExample(command, 'harn recall retry jitter', 'harn recall migration --all-sessions');
}
