import { byteLength, clipMiddle } from '#base/text/clip';
import { type Fitter, urgentFirst } from '#base/text/fit';
import { count } from '#base/text/format';
import { codeSpan, quoteData, quoteInline, quoteName } from '#base/text/quote';
import { rankChecklist, rankChecks } from '#capsule/ranking';
import { otherFailures } from '#session/evidence/standing';
import {
  type CarriedReport,
  type ChecklistItem,
  type Command,
  currentReport,
  REPORT_FIELDS,
  type ReportField,
} from '#session/work';
import { listSection, type Section, sectionBytes, wholeOrShortened } from './section.ts';

const UNKNOWN_BECAUSE: Record<NonNullable<Command['unknown_because']>, string> = {
  no_exit_code: 'the host gave no exit code',
  exit_code_hidden: 'a pipe or a later command hid the exit code',
  interrupted: 'it did not finish',
  partly_passed: 'it failed, but part of it has passed since',
};
const ITEM_STATUS: Record<ChecklistItem['status'], string> = {
  in_progress: 'in progress',
  pending: 'to do',
  completed: 'done',
};
const REPORT_LABEL: Record<ReportField, string> = {
  done: 'done',
  remaining: 'remaining',
  blockers: 'blocker',
  risks: 'risk',
  next: 'next',
  notes: 'note',
};
const MIN_REPORT_ENTRY_BYTES = 1200;

export function replySection(heading: string, reply: string | null): Fitter<Section> {
  return (maxBytes) => {
    let shown = reply ?? '';
    const render = (): string => (shown.length > 0 ? `${heading}\n${quoteData(shown)}` : '');
    while (sectionBytes(render()) > maxBytes) {
      const room = byteLength(shown) - (sectionBytes(render()) - maxBytes);
      shown = byteLength(shown) < 40 ? '' : clipMiddle(reply ?? '', Math.max(room, byteLength(shown) >> 1));
    }
    const whole = shown === (reply ?? '');
    return {
      value: { text: render(), leftOut: reply && !shown ? ['the last reply'] : [] },
      bytes: sectionBytes(render()),
      whole,
    };
  };
}

export function checklistSection(items: ChecklistItem[], alreadyOmitted?: number): Fitter<Section> {
  const render = ({ status, text }: ChecklistItem): string =>
    `- ${ITEM_STATUS[status]}: ${quoteInline(text)}`;
  return listSection({
    heading: 'Checklist',
    items,
    ranked: rankChecklist(items),
    render,
    noun: 'checklist item',
    alreadyOmitted,
  });
}

export function checksSection(commands: Command[]): Fitter<Section> {
  const ranked = rankChecks(commands.filter(({ kind }) => kind === 'check'));
  return listSection({
    heading: 'Checks (the latest run of each)',
    items: ranked,
    ranked,
    render: renderCheck,
    noun: 'check',
  });
}

export function effectsSection(commands: Command[], alreadyOmitted?: number): Fitter<Section> {
  const items = commands.filter(({ kind }) => kind === 'effect' || kind === 'background');
  return listSection({
    heading: 'Commands with lasting effects',
    items,
    render: renderEffect,
    noun: 'command',
    alreadyOmitted,
  });
}

export function otherFailuresSection(commands: Command[]): Fitter<Section> {
  return listSection({
    heading: 'Other commands that failed (the latest few)',
    items: otherFailures(commands),
    render: (failure) => `- ${codeSpan(failure.command)}${exitNote(failure)}`,
    noun: 'failed command',
  });
}

export function touchedSection(heading: string, files: string[], alreadyOmitted = 0): Fitter<Section> {
  return listSection({
    heading: `${heading} (${files.length + alreadyOmitted})`,
    items: files,
    render: quoteName,
    separators: [': ', ', '],
    noun: 'edited file',
    alreadyOmitted,
  });
}

/** Notes add up. For the rest, the newest report that says anything replaces the ones before it. */
export function reportsSection(reports: CarriedReport[], alreadyOmitted?: number): Fitter<Section> {
  const current = currentReport(reports);
  const items = reports.flatMap((carried) => {
    const fields: readonly ReportField[] = carried === current ? REPORT_FIELDS : ['notes'];
    const showsMessage = carried.message !== undefined && (carried === current || carried === reports.at(-1));
    const entries = fields.flatMap((field) =>
      carried.report[field].map((text) => ({ label: REPORT_LABEL[field], text })),
    );
    return [...(showsMessage ? [{ label: 'message', text: carried.message ?? '' }] : []), ...entries];
  });
  return wholeOrShortened(MIN_REPORT_ENTRY_BYTES, (maxEntryBytes) =>
    listSection({
      heading: 'Written in checkpoints, oldest first',
      items,
      ranked: urgentFirst(items, ({ label }) => label !== 'note' && label !== 'done'),
      render: ({ label, text }) => quoteData(`${label}: ${clipMiddle(text, maxEntryBytes)}`),
      noun: 'note',
      alreadyOmitted,
    }),
  );
}

export function renderCheck(check: Command): string {
  const edits = check.edited_since
    ? `${check.outcome === 'passed' ? 'but ' : ''}${count(check.edited_since, 'file was', 'files were')} edited afterwards`
    : 'no edits recorded since';
  const verdict = { passed: 'passed', failed: 'FAILED', unknown: 'outcome unknown:' }[check.outcome];
  return withOutput(`- ${verdict} ${codeSpan(check.command)}${exitNote(check)}, ${edits}`, check);
}

export function renderEffect(effect: Command): string {
  if (effect.kind === 'background') return `- started in the background: ${codeSpan(effect.command)}`;
  const verdict = {
    passed: 'already done',
    failed: 'failed, perhaps part way',
    unknown: 'already run, outcome unknown',
  }[effect.outcome];
  return withOutput(`- ${verdict}: ${codeSpan(effect.command)}${exitNote(effect)}`, effect);
}

function exitNote({ kind, command, outcome, exit_code, unknown_because }: Command): string {
  if (outcome === 'failed') {
    const doubt = kind === 'check' && isChain(command) ? '; which step failed is not known' : '';
    return ` (exit ${exit_code}${doubt})`;
  }
  return unknown_because ? ` (${UNKNOWN_BECAUSE[unknown_because]})` : '';
}

/** Its steps share one exit code. A leading `cd` is not worth doubting. */
function isChain(command: string): boolean {
  return command.includes('&&', command.startsWith('cd ') ? command.indexOf('&&') + 1 : 0);
}

function withOutput(line: string, { output }: Command): string {
  return output.length > 0 ? `${line}\n${quoteData(output.join('\n'), '  ')}` : line;
}
