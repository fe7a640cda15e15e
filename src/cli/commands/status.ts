import type { Command } from 'commander';
import { recordingState } from '#setup/recording';
import { projectStatus } from '#views/status';
import { statusLines } from '#views/terminal/status';
import { currentProject, type JsonOption, withExample } from '../options.ts';
import { printResult, warn } from '../output.ts';

const STALE_EXIT_CODE = 3;

export function registerStatus(program: Command): void {
  const status = program
    .command('status')
    .description('show where the work stands, and what to run next')
    .option('--check', 'exit 3 if the checkpoint is stale')
    .option('--json', 'print JSON')
    .action(async (flags: JsonOption & { check?: boolean }) => {
      const project = await currentProject({ allowBrokenSettings: true });
      const { status: result, view } = await projectStatus(project, await recordingState(project));
      for (const warning of result.warnings) warn(warning);
      printResult(flags, result, () => statusLines(result, view, project.worktree));
      if (flags.check && result.stale) process.exitCode = STALE_EXIT_CODE;
    });
  withExample(status, 'harn status --check');
}
