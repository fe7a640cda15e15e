import { Command, CommanderError } from 'commander';
import { errorCode } from '#base/errors';
import { version } from '../../package.json';
import { registerBrief } from './commands/brief.ts';
import { registerCheckpoint } from './commands/checkpoint.ts';
import { registerContext } from './commands/context.ts';
import { registerDemo } from './commands/demo.ts';
import { registerDoctor } from './commands/doctor.ts';
import { registerErase } from './commands/erase.ts';
import { registerExport } from './commands/export.ts';
import { registerForHosts } from './commands/for-hosts.ts';
import { registerHandoff } from './commands/handoff.ts';
import { registerImport } from './commands/import.ts';
import { registerInit } from './commands/init.ts';
import { registerPin, registerUnpin } from './commands/pins.ts';
import { registerPlugin } from './commands/plugin.ts';
import { registerRecall } from './commands/recall.ts';
import { registerResume } from './commands/resume.ts';
import { registerSessions } from './commands/sessions.ts';
import { registerStatus } from './commands/status.ts';
import { registerTasks } from './commands/tasks.ts';
import { registerTimeline } from './commands/timeline.ts';
import { withExample } from './options.ts';
import { reportError } from './report-error.ts';
import { explainUsageErrors } from './usage-errors.ts';

const program = new Command('harn')
  .description("Keeps a coding agent's working state across compaction, rate limits and a change of agent.")
  .version(version);

const GROUPS = {
  'Every day:': [
    registerStatus,
    registerSessions,
    registerBrief,
    registerResume,
    registerHandoff,
    registerPin,
    registerRecall,
  ],
  'Checkpoints and the record:': [
    registerCheckpoint,
    registerImport,
    registerTimeline,
    registerUnpin,
    registerExport,
    registerContext,
  ],
  'Tasks:': [registerTasks],
  'Set-up and upkeep:': [registerInit, registerPlugin, registerDemo, registerDoctor, registerErase],
  'Run by hosts:': [registerForHosts],
};

for (const [heading, commands] of Object.entries(GROUPS)) {
  program.commandsGroup(heading);
  for (const register of commands) register(program);
}
program.commandsGroup('Set-up and upkeep:').helpCommand(true);
withExample(program, 'harn demo', 'harn init', 'harn resume --help');
explainUsageErrors(program);
// Last, so that no subcommand inherits it. Without it, `--session` is taken for a slip for `--version`.
program.enablePositionalOptions();

process.stdout.on('error', (error) => {
  // `harn ... | head` closes the pipe early. The command still has its writes to finish and its exit code to give.
  if (errorCode(error) === 'EPIPE') return;
  reportError(error);
  process.exit(1);
});

program.parseAsync().catch((error: unknown) => {
  const isHelp = error instanceof CommanderError;
  if (!isHelp) reportError(error);
  process.exitCode = isHelp ? error.exitCode : 1;
});
