import { HarnError } from '#base/errors';
import type { Project } from '#base/project/project';
import { appendRecords } from '#base/store/records';
import type { Store } from '#base/store/store';
import { now } from '#base/text/format';
import { appendToJournal } from '#session/journal/append';
import { makeReport, REPORT_FIELDS, type Report, type ReportField } from '#session/work';
import { appendEvent } from '#tasks/ledger/ledger';
import { type Correction, withCorrections } from './corrections.ts';
import { findCapsule, vetted } from './find.ts';
import { assertReportFits } from './fit.ts';
import type { StoredCapsule } from './read.ts';
import { type Capsule, ownerOf, writtenReport } from './schema.ts';
import { typist } from './typed.ts';

export interface Corrected {
  stored: StoredCapsule;
  correction: Correction;
  fields: ReportField[];
}

/** Replaces the given lists of a report, in a record beside the capsule. A lone empty value empties its list. */
export async function correctCheckpoint(
  project: Project,
  reference: string,
  given: Partial<Report>,
  author = typist(),
): Promise<Corrected> {
  const { store, privacy } = project;
  const fields = REPORT_FIELDS.filter((field) => given[field]);
  if (fields.length === 0) {
    throw new HarnError(
      'empty_correction',
      'Nothing to correct. Give at least one of --done, --remaining, --blocker, --risk, --next and --note.',
    );
  }
  const stored = await vetted(project, await findCapsule(project, reference));
  const { capsule, files } = stored;
  const { capsule_id } = capsule;
  if (!files || stored.fromRepository) {
    throw new HarnError(
      'shared_checkpoint',
      `${capsule_id} came with the repository, so it cannot be corrected here. Resume it, and write a new checkpoint.`,
    );
  }
  const entries = (list: string[] = []): string[] =>
    list.length === 1 && list[0] === '' ? [] : list.map(privacy.redact);
  const report: Partial<Report> = Object.fromEntries(fields.map((field) => [field, entries(given[field])]));
  const before = withCorrections(store, stored).capsule.report;
  const corrected = makeReport((field) => report[field] ?? before[field]);
  assertReportFits({ ...capsule, report: corrected });

  const correction: Correction = { capsule_id, at: now(), author, report };
  appendRecords(store, files.attachment(capsule.generation, 'corrections.jsonl'), [correction]);
  if (!writtenReport(capsule)) await carryReport(store, { ...capsule, report: corrected });
  appendEvent(store, {
    type: 'checkpoint.corrected',
    at: correction.at,
    id: capsule_id,
    task_id: capsule.task?.id,
    fields,
  });
  return { stored, correction, fields };
}

/** A session carries only the reports that were written, so one that a correction gives to a hook's checkpoint is new to it. */
async function carryReport(store: Store, capsule: Capsule): Promise<void> {
  const written = writtenReport(capsule);
  if (written) await appendToJournal(store, ownerOf(capsule), [{ type: 'report', written }]);
}
