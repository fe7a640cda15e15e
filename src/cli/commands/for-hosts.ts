import { isatty } from 'node:tty';
import type { Command } from 'commander';
import { HarnError } from '../../errors.ts';
import { runStatusLine } from '../../runner/status-line.ts';
import { withExample } from '../options.ts';

const GLOBAL_HELP = 'record only inside Git repositories';

export function registerForHosts(program: Command): void {
  const statusline = program
    .command('statusline')
    .description("print context usage and the phase, for a host's status line")
    .option('--global', GLOBAL_HELP)
    .action(async (flags: { global?: boolean }) => {
      requireHost('statusline');
      await runStatusLine(flags.global ? 'user' : 'project');
    });
  withExample(statusline, 'harn init --statusline', 'harn statusline < status.json');
}

function requireHost(command: string): void {
  if (!isatty(0)) return;
  throw new HarnError(
    'usage',
    `\`harn ${command}\` reads from a host, not a terminal. \`harn init --${command}\` has the host run it.`,
  );
}
