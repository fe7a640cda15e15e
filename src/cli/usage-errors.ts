import type { Command, CommanderError } from 'commander';
import { HarnError } from '#base/errors';
import { commandsMeant } from './commands-meant.ts';

/** Makes each usage error of a command, and of those below it, say what that command expects. */
export function explainUsageErrors(command: Command, parents: string[] = []): void {
  const words = [...parents, command.name()];
  command.configureOutput({ outputError: () => undefined }).exitOverride((error) => {
    if (/^commander\.(?:help|version)/.test(error.code)) throw error;
    const meant = commandsMeant(command, error).map((line) => `  ${line}`);
    const cause = error.message.replace(/^error: /, '');
    const name = words.join(' ');
    const expected = [
      ...expectation(command, name, error),
      ...(meant.length > 0 ? ['You may have meant:', ...meant] : []),
    ];
    throw new HarnError('usage', [cause, ...expected, `See \`${name} --help\`.`].join('\n'));
  });
  for (const subcommand of command.commands) explainUsageErrors(subcommand, words);
}

function expectation(command: Command, name: string, { code, message }: CommanderError): string[] {
  if (code === 'commander.unknownCommand' && command.parent)
    return [`Choose from ${command.commands.map((each) => each.name()).join(', ')}.`];
  if (
    code === 'commander.unknownOption' &&
    command.registeredArguments.length > 0 &&
    /'-[^']* /.test(message)
  )
    return ['Put -- before text that starts with a dash, and any flags before that.'];
  const usage = `Usage: ${name} ${command.usage()}`;
  if (code === 'commander.missingArgument') return [usage];
  if (code !== 'commander.excessArguments') return [];
  return command.registeredArguments.length > 0
    ? [usage, 'Put quotes around text that has spaces.']
    : ['It takes only options.'];
}
