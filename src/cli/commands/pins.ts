import type { Command } from 'commander';
import { HarnError } from '#base/errors';
import type { Project } from '#base/project/project';
import { wrap, wrappedTable } from '#base/text/layout';
import { oneLine, quoteInline, quoteName } from '#base/text/quote';
import { openSession } from '#capsule/session';
import { operatorInstance, resolveInstance, type SessionChoice } from '#session/resolve';
import type { Pin } from '#session/work';
import { addPin, listPins, listProjectPins, removePin } from '#tasks/pins';
import { currentProject, type JsonOption, sessionOption, wholeNumber, withExample } from '../options.ts';
import { printResult, warn } from '../output.ts';

type PinFlags = SessionChoice & JsonOption & { project?: boolean };

export function registerPins(program: Command): void {
  const pin = program
    .command('pin')
    .description('keep a rule in every briefing, or list the pins')
    .argument('[text...]', 'what to keep; leave it out to list the pins')
    .option('--project', 'for all sessions, not only this one')
    .addOption(sessionOption())
    .option('--json', 'print JSON')
    .action(async (words: string[], flags: PinFlags) => {
      const project = await currentProject();
      if (words.length > 0) return pinText(project, words.join(' '), flags);
      const pins = await (flags.project
        ? listProjectPins(project)
        : listPins(project, resolveInstance(project, flags)));
      printResult(
        flags,
        pins.map((each, index) => ({ number: index + 1, ...each })),
        pinLines,
      );
    });
  withExample(pin, 'harn pin "Never edit vendor/" --project');

  const unpin = program
    .command('unpin')
    .description('remove a pin')
    .argument('<number>', 'its number in `harn pin`', wholeNumber)
    .addOption(sessionOption())
    .option('--json', 'print JSON')
    .action(async (position: number, flags: PinFlags) => {
      const project = await currentProject();
      // The project's pins come first, so removing one needs no session.
      const isProjectPin = position <= (await listProjectPins(project)).length;
      const instance =
        isProjectPin && !flags.session ? operatorInstance(project) : resolveInstance(project, flags);
      printResult(flags, await removePin(project, instance, position), ({ text }) => [
        wrap(`Unpinned ${quoteInline(text)}.`),
      ]);
    });
  withExample(unpin, 'harn unpin 1');
}

async function pinText(project: Project, text: string, flags: PinFlags): Promise<void> {
  refuseSubcommand(text);
  const instance = flags.project ? operatorInstance(project) : resolveInstance(project, flags);
  if (!flags.project && text.trim()) await openSession(project, instance);
  const pin = await addPin(project, instance, text, flags.project ? 'project' : 'session');
  printResult(flags, pin, () => [
    `Pinned for ${flags.project ? 'every session in this project' : `session ${quoteName(instance.sessionId)}`}.`,
  ]);
  if (!flags.project && instance.source === 'operator')
    warn('no agent is live here, so no agent has this pin. Add --project to pin it for all sessions.');
}

/** `pin` has no subcommands, and one typed from habit would become a rule in every briefing. */
function refuseSubcommand(text: string): void {
  const advice = adviceForSubcommand(text.toLowerCase());
  if (advice)
    throw new HarnError(
      'usage',
      `${quoteInline(text)} reads like a command, so it was not pinned.\n${advice}`,
    );
}

function adviceForSubcommand(text: string): string | undefined {
  const removal = /^(?:remove|rm|delete|clear)(?: (\d+))?$/.exec(text);
  if (removal) return `To remove a pin: harn unpin ${removal[1] ?? 'NUMBER'}`;
  if (['list', 'ls', 'show'].includes(text)) return 'To list the pins: harn pin';
  return text === 'help' ? 'See `harn pin --help`.' : undefined;
}

function pinLines(pins: (Pin & { number: number })[]): string[] {
  if (pins.length === 0) return ['No pins. Add one with: harn pin "Never edit vendor/"'];
  return wrappedTable(pins.map(({ number, scope, text }) => [`${number}.`, scope, oneLine(text)]));
}
