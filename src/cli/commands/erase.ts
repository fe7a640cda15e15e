import type { Command } from 'commander';
import { currentProject, type JsonOption, withExample } from '../options.ts';
import { printResult, warn } from '../output.ts';
import { collectionLines } from '../views/gc.ts';

export function registerErase(program: Command): void {
  const gc = program
    .command('gc')
    .description('prune old automatic checkpoints, journals and logs now')
    .option('--dry-run', 'show what would go and remove nothing')
    .option('--json', 'print JSON')
    .action(async (flags: JsonOption & { dryRun?: boolean }) => {
      const { collectGarbage } = await import('../../retention/gc.ts');
      const collection = await collectGarbage(await currentProject(), flags);
      printResult(flags, collection, collectionLines);
      if (collection.over_cap)
        warn(
          'what harn never prunes is over the cap by itself. Raise retention.max_total_mb, or erase sessions with `harn forget --session ID`.',
        );
    });
  withExample(gc, 'harn gc --dry-run');
}
