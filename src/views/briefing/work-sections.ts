import { byteLength, clipMiddle } from '#base/text/clip';
import { type Fitter, urgentFirst } from '#base/text/fit';
import { quoteData, quoteInline } from '#base/text/quote';
import { rankChecklist } from '#capsule/ranking';
import {
  type CarriedReport,
  type ChecklistItem,
  currentReport,
  REPORT_FIELDS,
  type ReportField,
} from '#session/work';
import { listSection, type Section, sectionBytes, wholeOrShortened } from './section.ts';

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
