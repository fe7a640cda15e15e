import type { Command } from 'commander';
import { projectStatus } from '#views/status';
import { statusLines } from '#views/terminal/status';
import { currentProject, type JsonOption, withExample } from '../options.ts';
import { printResult, warn } from '../output.ts';

const STALE_EXIT_CODE = 3;

export function registerStatus(program: Command): void {
  const status = program
    .command('status')
    .description('show where the work stands, and whether its checkpoint is stale')
    .option('--check', 'exit 3 if the checkpoint is stale')
    .option('--json', 'print JSON')
    .action(async (flags: JsonOption & { check?: boolean }) => {
      const project = await currentProject({ allowBrokenSettings: true });
      const result = await projectStatus(project);
      for (const warning of result.warnings) warn(warning);
      printResult(flags, result, () => statusLines(result, project.worktree));
      if (flags.check && result.stale) process.exitCode = STALE_EXIT_CODE;
    });
  withExample(status, 'harn status --check');
}
