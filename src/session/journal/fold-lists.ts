import { jsonBytes } from '#base/text/clip';
import { otherFailures, rankByHarm, standingAfter } from '../evidence/standing.ts';
import { type CarriedReport, type Command, countOmitted, REPORT_FIELDS } from '../work.ts';
import type { EntryOf } from './entries.ts';
import type { Edit, InstanceState } from './state.ts';

const MAX_EDITS = 500;
const MAX_CHECKLIST = 200;
const MAX_COMMANDS: Record<Command['kind'], number> = { check: 30, effect: 30, background: 10, other: 10 };
const MAX_REPORT_BYTES = 64 * 1024;

export function addEdit(instance: InstanceState, edit: Edit): void {
  const { edits } = instance;
  const earlier = edits.findLastIndex(({ path }) => path === edit.path);
  if (earlier >= 0) edits.splice(earlier, 1);
  edits.push(edit);
  countOmitted(instance.omitted, 'touched_files', edits.splice(0, edits.length - MAX_EDITS).length);
}

export function addRun(instance: InstanceState, { evidence, at, turn }: EntryOf<'command'>): void {
  const { id, known } = instance.talk.order;
  // A command that outlived its turn ran beside later work, so its mark is not of the tree that it checked.
  const isLate = turn !== undefined && turn !== id && known.includes(turn);
  for (const { mark, ...rest } of evidence)
    addCommand(instance, { ...rest, at, ...(mark && !isLate && { mark }) });
}

export function addCommand(instance: InstanceState, command: Command): void {
  const commands = standingAfter(instance.commands, command);
  const ofKind = commands.filter(({ kind }) => kind === command.kind);
  const isFull = ofKind.length > MAX_COMMANDS[command.kind];
  const dropped = isFull && firstToGo(ofKind);
  instance.commands = commands.filter((kept) => kept !== dropped);
  if (dropped && dropped.kind !== 'other') countOmitted(instance.omitted, 'commands', 1);
}

/** The oldest, but a failure that a briefing would show, or an effect that must not be repeated, goes last. */
function firstToGo(commands: Command[]): Command | undefined {
  if (commands[0]?.kind === 'effect') return rankByHarm(commands).at(-1);
  const failures = otherFailures(commands);
  const stands = (command: Command): boolean =>
    command.kind === 'check' ? command.outcome === 'failed' : failures.includes(command);
  return commands.find((command) => !stands(command)) ?? commands[0];
}

export function changeChecklist(
  instance: InstanceState,
  { id, text, status }: EntryOf<'checklist_item'>['item'],
): void {
  // The agent has taken over an inherited item by listing it again.
  const checklist = instance.checklist.filter((item) =>
    item.id === id ? status !== 'deleted' : !isInheritedAs(item, text),
  );
  instance.checklist = checklist;
  if (status === 'deleted') return;
  const item = checklist.find((candidate) => candidate.id === id);
  if (item) Object.assign(item, { text: text ?? item.text, status: status ?? item.status });
  else checklist.push({ id, text: text ?? `item ${id}`, status: status ?? 'pending' });
  if (checklist.length > MAX_CHECKLIST) {
    const oldestDone = checklist.findIndex((candidate) => candidate.status === 'completed');
    checklist.splice(oldestDone < 0 ? MAX_CHECKLIST : oldestDone, 1);
    countOmitted(instance.omitted, 'checklist', 1);
  }
}

export function sweepChecklist(
  instance: InstanceState,
  { having, status }: EntryOf<'checklist_sweep'>,
): void {
  for (const { id, status: current } of instance.checklist) {
    const isChosen = !id.startsWith(INHERITED_ID_PREFIX) && (having ?? current) === current;
    if (isChosen) changeChecklist(instance, { id, status });
  }
}

export const INHERITED_ID_PREFIX = 'inherited-';

function isInheritedAs(item: { id: string; text: string }, text: string | undefined): boolean {
  return item.id.startsWith(INHERITED_ID_PREFIX) && item.text === text;
}

export function addReport(instance: InstanceState, carried: CarriedReport): void {
  const reports = instance.earlier_reports.filter(({ capsule_id }) => capsule_id !== carried.capsule_id);
  reports.push(carried);
  let bytes = jsonBytes(reports);
  while (bytes > MAX_REPORT_BYTES && reports.length > 1) {
    const dropped = reports.shift();
    bytes -= jsonBytes(dropped);
    countOmitted(
      instance.omitted,
      'earlier_reports',
      REPORT_FIELDS.flatMap((field) => dropped?.report[field]).length,
    );
  }
  instance.earlier_reports = reports;
}
