#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { errorCode } from '../errors.ts';
import { registerCheckpoint } from './commands/checkpoint.ts';
import { registerDemo } from './commands/demo.ts';
import { registerInit } from './commands/init.ts';
import { registerPins } from './commands/pins.ts';
import { registerResume } from './commands/resume.ts';
import { reportError } from './report-error.ts';

const program = new Command('harn')
  .description("Keeps a coding agent's working state across compaction, rate limits and a change of agent.")
  .version(version)
  .exitOverride()
  .configureOutput({ outputError: () => undefined });

registerInit(program);
registerDemo(program);
registerCheckpoint(program);
registerPins(program);
registerResume(program);

// `harn ... | head` closes the pipe early.
process.stdout.on('error', (error) => process.exit(errorCode(error) === 'EPIPE' ? 0 : 1));

program.parseAsync().catch((error: unknown) => {
  const isHelp = error instanceof CommanderError && /^commander\.(?:help|version)/.test(error.code);
  if (!isHelp) reportError(error);
  process.exitCode = isHelp ? error.exitCode : 1;
});
