import type { Command } from 'commander';
import { HarnError } from '#base/errors';
import type { Project } from '#base/project/project';
import { count } from '#base/text/format';
import { wrap, wrappedTable } from '#base/text/layout';
import { oneLine, quoteInline, quoteName } from '#base/text/quote';
import { openSession } from '#capsule/session';
import { type Choice, chooseSession } from '#recovery/work/choose';
import { operatorInstance, type SessionChoice } from '#session/resolve';
import type { Pin } from '#session/work';
import { addPin, listPins, listProjectPins, removePin } from '#tasks/pins';
import { readSharedPins, SHARED_PINS_FILE, sharedPinsPath } from '#tasks/shared-pins';
import { sayChosen } from '../chosen.ts';
import { currentProject, type JsonOption, sessionOption, wholeNumber, withExample } from '../options.ts';
import { printResult, shownPath, warn } from '../output.ts';

type PinFlags = SessionChoice & JsonOption & { project?: boolean; share?: boolean };
/** A line of the repository's file has no id or time. */
type ListedPin = (Pin & { shared?: never }) | { text: string; scope: 'project'; shared: true };

export function registerPin(program: Command): void {
  const pin = program
    .command('pin')
    .description('keep a rule in every briefing, or list the pins')
    .argument('[text...]', 'what to keep; leave it out to list the pins')
    .option('--project', 'for all sessions, not only this one')
    .option('--share', `write it to ${SHARED_PINS_FILE} for Git; with no text, the project's pins`)
    .addOption(sessionOption())
    .option('--json', 'print JSON')
    .action(async (words: string[], flags: PinFlags) => {
      const project = await currentProject();
      if (flags.share) return share(project, words, flags);
      if (words.length > 0) return pinText(project, words.join(' '), flags);
      const chosen = await holderOfPins(project, flags, { isWrite: false });
      const pins = await (flags.project
        ? listProjectPins(project)
        : listPins(chosen.project, chosen.instance));
      printResult(
        flags,
        withShared(project, pins).map((each, index) => ({ number: index + 1, ...each })),
        pinLines,
      );
      sayChosen(chosen, flags);
    });
  withExample(pin, 'harn pin "Never edit vendor/" --project', 'harn pin "Use pnpm" --share');
}

export function registerUnpin(program: Command): void {
  const unpin = program
    .command('unpin')
    .description('remove a pin')
    .argument('<number>', 'its number in `harn pin`', wholeNumber)
    .addOption(sessionOption())
    .option('--json', 'print JSON')
    .action(async (position: number, flags: PinFlags) => {
      const project = await currentProject();
      printResult(flags, await unpinNumber(project, position, flags), ({ text, shared }) => [
        wrap(`Unpinned ${quoteInline(text)}${shared ? ` in ${SHARED_PINS_FILE}` : ''}.`),
      ]);
    });
  withExample(unpin, 'harn unpin 1');
}

/** In the order of their numbers: the project's, the repository's, the session's. */
function withShared(project: Project, pins: Pin[]): ListedPin[] {
  const { texts, problem } = readSharedPins(project);
  if (problem) warn(`${problem}.`);
  const of = (wanted: Pin['scope']): Pin[] => pins.filter(({ scope }) => scope === wanted);
  return [...of('project'), ...texts.map(sharedPin), ...of('session')];
}

function sharedPin(text: string): ListedPin {
  return { text, scope: 'project', shared: true };
}

async function share(project: Project, words: string[], flags: PinFlags): Promise<void> {
  const typed = words.join(' ');
  refuseSubcommand(typed);
  const given = words.length > 0 ? [typed] : (await listProjectPins(project)).map(({ text }) => text);
  if (given.length === 0)
    throw new HarnError(
      'empty_pin',
      'The project has no pins to share. Give the text: harn pin "Use pnpm" --share',
    );
  const texts = (await import('../../handover/share-pins.ts')).sharePins(project, given);
  if (flags.project && words.length > 0) await addPin(project, operatorInstance(project), typed, 'project');
  printResult(flags, { path: sharedPinsPath(project), pins: texts.map(sharedPin) }, () => [
    `Shared in ${shownPath(sharedPinsPath(project))}, for you to commit:`,
    ...texts.map((text) => wrap(text, '  ')),
  ]);
}

async function unpinNumber(project: Project, position: number, flags: PinFlags): Promise<ListedPin> {
  const ofProject = (await listProjectPins(project)).length;
  const { texts } = readSharedPins(project);
  const shared = texts[position - ofProject - 1];
  if (shared !== undefined) {
    (await import('../../handover/share-pins.ts')).unsharePin(project, shared);
    return sharedPin(shared);
  }
  // The project's pins come first, so removing one needs no session.
  const chosen = await holderOfPins(project, { ...flags, project: position <= ofProject && !flags.session });
  const listed = withShared(project, await listPins(chosen.project, chosen.instance));
  const pin = listed[position - 1];
  if (!pin || pin.shared)
    throw new HarnError(
      'unknown_pin',
      `There is no pin ${position}. \`harn pin\` lists ${count(listed.length, 'pin')}.`,
    );
  removePin(chosen.project, chosen.instance, pin);
  sayChosen(chosen, flags);
  return pin;
}

async function holderOfPins(project: Project, flags: PinFlags, { isWrite = true } = {}): Promise<Choice> {
  if (flags.project) return { project, instance: operatorInstance(project) };
  return chooseSession(project, flags, { isWrite, isAboutAgent: true });
}

async function pinText(here: Project, text: string, flags: PinFlags): Promise<void> {
  refuseSubcommand(text);
  const { project, instance, work } = await holderOfPins(here, flags);
  if (!flags.project && text.trim()) await openSession(project, instance);
  const pin = await addPin(project, instance, text, flags.project ? 'project' : 'session');
  printResult(flags, pin, () => [
    `Pinned for ${flags.project ? 'every session in this project' : `session ${quoteName(instance.sessionId)}`}.`,
  ]);
  sayChosen({ work }, flags);
  if (flags.project || instance.source !== 'operator' || work?.isLive) return;
  const reach = work ? 'only one that resumes this work gets' : 'no agent has';
  warn(`no agent is live here, so ${reach} this pin. Add --project to pin it for all sessions.`);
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

function pinLines(pins: (ListedPin & { number: number })[]): string[] {
  if (pins.length === 0) return ['No pins. Add one with: harn pin "Never edit vendor/"'];
  return wrappedTable(
    pins.map(({ number, scope, shared, text }) => [
      `${number}.`,
      shared ? 'repository' : scope,
      oneLine(text),
    ]),
  );
}
