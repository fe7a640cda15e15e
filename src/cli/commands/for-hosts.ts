import { isatty } from 'node:tty';
import type { Command } from 'commander';
import { ADAPTER_IDS } from '#adapters/index';
import { HarnError } from '#base/errors';
import { quoteName } from '#base/text/quote';
import type { ServerOptions } from '#mcp/call';
import { runStatusLine } from '#runner/status-line';
import { choice, wholeNumber, withExample } from '../options.ts';

const GLOBAL_HELP = 'record only inside Git repositories';

export function registerForHosts(program: Command): void {
  const mcp = program
    .command('mcp')
    .description('serve checkpoints, tasks, pins and recall to an agent, as MCP on stdio')
    .option('--include-private', 'let the tools read more than shared checkpoints')
    .addOption(choice('--adapter <id>', 'the host that calls the tools', ADAPTER_IDS))
    .option('--directory <path>', 'the project (default: the working directory)')
    .option('--global', GLOBAL_HELP)
    .option('--plugin', 'as --global, and read private records where the project is private')
    .option('--host-pid <pid>', "the host's process (default: the parent)", wholeNumber)
    .action(async (flags: ServerOptions) => {
      requireHost('mcp');
      await (await import('../../mcp/server.ts')).serve({ ...flags, global: flags.global ?? flags.plugin });
    });
  withExample(mcp, 'harn init --mcp', 'harn mcp --include-private');

  // The starter hands a known name straight to its hook, without loading the CLI.
  const hook = program
    .command('hook <name>')
    .description("run one hook on a host's payload, as the entries of `harn init --team` do")
    .allowUnknownOption()
    .allowExcessArguments()
    .action((name: string) => {
      throw new HarnError(
        'usage',
        `This harn has no hook named ${quoteName(name)}. Upgrade it, or run \`harn init --team\`.`,
      );
    });
  withExample(hook, `harn hook stop --adapter ${ADAPTER_IDS[0]} < payload.json`);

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
