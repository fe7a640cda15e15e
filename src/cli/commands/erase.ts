import { type Command, Option } from 'commander';
import { HarnError } from '#base/errors';
import type { Project } from '#base/project/project';
import { operatorInstance } from '#session/resolve';
import { confirm } from '../ask.ts';
import { currentProject, type JsonOption, withExample } from '../options.ts';
import { printResult, warn } from '../output.ts';
import { forgottenSessionLines, forgottenStoreLines, storeFolders } from '../results/forget.ts';
import { collectionLines } from '../results/gc.ts';

type ForgetFlags = JsonOption & { session?: string; all?: boolean; yes?: boolean };

export function registerErase(program: Command): void {
  const gc = program
    .command('gc')
    .description('prune old automatic checkpoints, journals and logs now')
    .option('--dry-run', 'show what would go and remove nothing')
    .option('--json', 'print JSON')
    .action(async (flags: JsonOption & { dryRun?: boolean }) => {
      const { collectGarbage } = await import('../../cleanup/gc.ts');
      const collection = await collectGarbage(await currentProject(), flags);
      printResult(flags, collection, collectionLines);
      if (collection.over_cap)
        warn(
          'what harn never prunes is over the cap by itself. Raise retention.max_total_mb, or erase sessions with `harn forget --session ID`.',
        );
    });
  withExample(gc, 'harn gc --dry-run');

  const forget = program
    .command('forget')
    .description('erase one session, or everything that harn has stored here')
    .addOption(new Option('--session <id>', 'this session, and the copies of its work').conflicts('all'))
    .option('--all', 'the whole store, tasks and pins included')
    .option('-y, --yes', 'do not ask before --all')
    .option('--json', 'print JSON')
    .action(async (flags: ForgetFlags) => {
      if (!flags.all && !flags.session)
        throw new HarnError('usage', 'Say what to erase: --session ID or --all. Nothing was erased.');
      const project = await currentProject({ allowBrokenSettings: true });
      await (flags.session ? forgetOne(project, flags.session, flags) : forgetAll(project, flags));
    });
  withExample(forget, 'harn forget --session 0b8f6c1e-52d4-4c1a-9a57-3f1d2e7c8b90', 'harn forget --all');
}

async function forgetOne(project: Project, session: string, flags: ForgetFlags): Promise<void> {
  const { forgetSession } = await import('../../cleanup/forget.ts');
  const forgotten = await forgetSession(
    project,
    session === 'operator' ? operatorInstance(project).sessionId : session,
  );
  printResult(flags, forgotten, forgottenSessionLines);
  if (forgotten.live) warn('this session is still live, and what it does from now on will be recorded.');
  if (forgotten.unchecked.length > 0)
    warn(
      `a newer harn wrote records in ${storeFolders(forgotten.unchecked)}, which may hold copies and were left untouched. Upgrade harn and forget those sessions too.`,
    );
}

async function forgetAll(project: Project, flags: ForgetFlags): Promise<void> {
  const { existingStores, forgetEverything } = await import('../../cleanup/forget.ts');
  const folders = existingStores(project).map(({ directory }) => directory);
  const question = `Erase ${storeFolders(folders)}, with every session, checkpoint, task and pin?`;
  // With no terminal to ask on, the flag is the answer.
  if (folders.length > 0 && !flags.yes && (await confirm(question)) === false)
    throw new HarnError('not_confirmed', 'Nothing was erased.');
  const forgotten = forgetEverything(project);
  printResult(flags, forgotten, forgottenStoreLines);
  if (forgotten.live) warn('a session is still live, and what it does from now on will be recorded.');
}
