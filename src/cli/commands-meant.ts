import type { Command, CommanderError } from 'commander';
import { shellQuote } from '#base/text/quote';
import { mistypedName } from './mistyped.ts';

/** Command lines that would do what one that was refused probably asked for. */
export function commandsMeant(command: Command, { code }: CommanderError): string[] {
  if (code === 'commander.unknownCommand' && !command.parent) return subcommandsNamed(command);
  return code === 'commander.excessArguments' ? withMissingFlags(command) : [];
}

/** `harn list` lacks the command that `list` belongs to. */
function subcommandsNamed(program: Command): string[] {
  const [typed = ''] = program.args;
  const all = program.commands.flatMap((group) => group.commands);
  const name = mistypedName(
    typed,
    all.map((each) => each.name()),
  );
  const sessions = name === 'list' ? [`${program.name()} sessions`] : [];
  return [...sessions, ...all.filter((each) => each.name() === name).map(fullName)];
}

/** In `harn init --mcp HOST`, a word that only one flag could take lacks that flag. */
function withMissingFlags(command: Command): string[] {
  const stray = command.args.slice(command.registeredArguments.length);
  const flagged = stray.map((word) => {
    const value = word.toLowerCase();
    const owners = command.options.filter(({ argChoices }) => argChoices?.includes(value));
    return owners.length === 1 && `${owners[0]?.long} ${value}`;
  });
  if (command.registeredArguments.length > 0 || !flagged.every(Boolean)) return [];
  const given = command.options.flatMap((option) => {
    const key = option.attributeName();
    if (command.getOptionValueSource(key) !== 'cli') return [];
    const value: unknown = command.getOptionValue(key);
    if (typeof value === 'boolean') return option.negate === value ? [] : `${option.long}`;
    return [value].flat().map((each) => `${option.long} ${asWord(String(each))}`);
  });
  return [[fullName(command), ...given, ...flagged].join(' ')];
}

function asWord(value: string): string {
  return /^[\w./-]+$/.test(value) ? value : shellQuote(value);
}

function fullName(command: Command): string {
  return command.parent ? `${fullName(command.parent)} ${command.name()}` : command.name();
}
