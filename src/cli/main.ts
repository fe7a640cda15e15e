import { Command, CommanderError } from 'commander';
import { errorCode } from '#base/errors';
import { version } from '../../package.json';
import { registerCheckpoint } from './commands/checkpoint.ts';
import { registerContext } from './commands/context.ts';
import { registerDemo } from './commands/demo.ts';
import { registerDoctor } from './commands/doctor.ts';
import { registerErase } from './commands/erase.ts';
import { registerExport } from './commands/export.ts';
import { registerForHosts } from './commands/for-hosts.ts';
import { registerHandoff } from './commands/handoff.ts';
import { registerInit } from './commands/init.ts';
import { registerPins } from './commands/pins.ts';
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

registerInit(program);
registerDemo(program);
registerDoctor(program);
registerStatus(program);
registerSessions(program);
registerCheckpoint(program);
registerResume(program);
registerPins(program);
registerRecall(program);
registerTimeline(program);
registerTasks(program);
registerContext(program);
registerExport(program);
registerHandoff(program);
registerErase(program);
registerForHosts(program);
withExample(program, 'harn demo', 'harn init', 'harn checkpoint --help');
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
