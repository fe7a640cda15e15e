import * as v from 'valibot';
import { Timestamp, Ulid } from '#base/store/fields';
import { type SessionFiles, sessionFiles } from '#base/store/layout';
import { type Lines, readLines } from '#base/store/records';
import type { Store } from '#base/store/store';
import { type CarriedReport, makeReport, type Report, ReportSchema } from '#session/work';
import type { StoredCapsule } from './read.ts';

const CorrectionSchema = v.object({
  capsule_id: Ulid,
  at: Timestamp,
  author: v.picklist(['agent', 'operator']),
  /** Only the lists that were given. Each replaces the one before it. */
  report: v.partial(ReportSchema),
});

export type Correction = v.InferOutput<typeof CorrectionSchema>;

interface Reported {
  capsule_id: string;
  generation: number;
  report: Report;
}

/** The checkpoint as whoever continues it should read it: its own report and the carried ones, corrected. */
export function withCorrections(store: Store, stored: StoredCapsule): StoredCapsule {
  const { capsule, files } = stored;
  if (!files) return stored;
  const work = { ...capsule.work, earlier_reports: correctedReports(store, capsule.work.earlier_reports) };
  return { ...stored, capsule: { ...capsule, work, report: correctedReport(store, files, capsule) } };
}

/** Carried reports, corrected and oldest first. Given a task, those written for another are left out. */
export function correctedReports(store: Store, reports: CarriedReport[], taskId?: string): CarriedReport[] {
  return reports
    .filter(({ task_id }) => !taskId || !task_id || task_id === taskId)
    .map((carried) => ({
      ...carried,
      report: correctedReport(store, sessionFiles(store, carried.session_id), carried),
    }))
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
}

/** Oldest first, with how many could not be read. A shared copy has none. */
export function readCorrections(store: Store, { capsule, files }: StoredCapsule): Lines<Correction> {
  return files ? correctionsOf(store, files, capsule) : { records: [], damaged: 0, newer: 0 };
}

function correctedReport(store: Store, files: SessionFiles, reported: Reported): Report {
  const { records } = correctionsOf(store, files, reported);
  return makeReport(
    (field) => records.findLast(({ report }) => report[field])?.report[field] ?? reported.report[field],
  );
}

function correctionsOf(store: Store, files: SessionFiles, reported: Reported): Lines<Correction> {
  const lines = readLines(
    store,
    files.attachment(reported.generation, 'corrections.jsonl'),
    CorrectionSchema,
  );
  // A session that was forgotten starts its generations again.
  return { ...lines, records: lines.records.filter(({ capsule_id }) => capsule_id === reported.capsule_id) };
}
