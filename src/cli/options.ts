import { type Command, InvalidArgumentError, Option } from 'commander';
import { HarnError } from '#base/errors';
import type { Location } from '#base/project/locate';
import { openProject, type Project } from '#base/project/project';
import { locateCommand } from '#session/whereabouts';

export interface JsonOption {
  json?: boolean;
}

export function sessionOption(): Option {
  return new Option('--session <id>', 'the session (default: the work that is meant here)');
}

export function withInstanceOptions(command: Command): Command {
  return command
    .addOption(sessionOption())
    .option('--instance <id>', "a subagent's id (default: the main agent)");
}

export function withExample(command: Command, ...examples: string[]): Command {
  return command.addHelpText(
    'after',
    ['', 'Example:', ...examples.map((example) => `  ${example}`)].join('\n'),
  );
}

/** An option with fixed values, typed in any letter case. */
export function choice(flags: string, description: string, values: readonly string[]): Option {
  return new Option(flags, description).choices(values).argParser(oneOf(values));
}

export function repeatableChoice(flags: string, description: string, values: readonly string[]): Option {
  return choice(flags, description, values).argParser((value, earlier: string[] | undefined) =>
    repeatable(oneOf(values)(value), earlier),
  );
}

export function oneOf(values: readonly string[]): (value: string) => string {
  return (value) => {
    if (values.includes(value.toLowerCase())) return value.toLowerCase();
    throw new InvalidArgumentError(`Choose from ${values.join(', ')}.`);
  };
}

export function repeatable(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function wholeNumber(value: string): number {
  if (!/^\d{1,9}$/.test(value)) throw new InvalidArgumentError('Expected a whole number.');
  return Number(value);
}

/** The project around the working directory. Broken settings stop a command, unless its job is to report them. */
export async function currentProject({
  allowBrokenSettings,
  location,
}: {
  allowBrokenSettings?: boolean;
  location?: Location;
} = {}): Promise<Project> {
  const project = await openProject(location ?? (await locateCommand(process.cwd())));
  if (project.settingsProblem && !allowBrokenSettings)
    throw new HarnError('bad_settings', project.settingsProblem);
  return project;
}
