import * as v from 'valibot';
import { Count, Texts, Timestamp, Ulid } from '#base/store/fields';
import { McpCallSchema, RequestSchema } from './dialogue/schema.ts';
import { CommandSchema } from './evidence/schema.ts';

export const PinSchema = v.object({
  id: Ulid,
  at: Timestamp,
  text: v.string(),
  scope: v.picklist(['session', 'project']),
});

const ChecklistItemSchema = v.object({
  id: v.string(),
  text: v.string(),
  status: v.picklist(['pending', 'in_progress', 'completed']),
});

export const REPORT_FIELDS = ['done', 'remaining', 'blockers', 'risks', 'next', 'notes'] as const;
export const ReportSchema = v.object({
  done: Texts,
  remaining: Texts,
  blockers: Texts,
  risks: Texts,
  next: Texts,
  notes: Texts,
});

/** A report from an earlier checkpoint, with where to look for its corrections. */
export const CarriedReportSchema = v.object({
  capsule_id: Ulid,
  session_id: v.string(),
  generation: Count,
  at: Timestamp,
  task_id: v.optional(Ulid),
  message: v.optional(v.string()),
  report: ReportSchema,
});

export const UsageSchema = v.object({
  used_tokens: v.optional(v.number()),
  window_tokens: v.optional(v.number()),
  used_percent: v.optional(v.number()),
  source: v.picklist(['payload', 'statusline', 'transcript']),
  observed_at: Timestamp,
});

/** The work state, as a capsule holds it. Lists are oldest first. */
export const WorkSchema = v.object({
  objective: v.nullable(v.string()),
  current_request: v.nullable(v.string()),
  requests: v.array(RequestSchema),
  pins: v.array(PinSchema),
  turn_summary: v.nullable(v.string()),
  last_tool: v.nullable(v.string()),
  touched_files: Texts,
  /** The few that were read most, of those that were not edited. */
  read_files: v.optional(Texts),
  mcp_calls: v.optional(v.array(McpCallSchema)),
  checklist: v.array(ChecklistItemSchema),
  commands: v.array(CommandSchema),
  earlier_reports: v.array(CarriedReportSchema),
  /** Why the last turn stopped, if the model failed. */
  failure: v.nullable(v.string()),
  last_active_at: v.nullable(Timestamp),
});

export const OmittedSchema = v.record(v.string(), Count);

export type { Request } from './dialogue/schema.ts';
export type Pin = v.InferOutput<typeof PinSchema>;
export type ChecklistItem = v.InferOutput<typeof ChecklistItemSchema>;
export type { Command } from './evidence/schema.ts';
export type Report = v.InferOutput<typeof ReportSchema>;
export type ReportField = (typeof REPORT_FIELDS)[number];
export type CarriedReport = v.InferOutput<typeof CarriedReportSchema>;
export type Usage = v.InferOutput<typeof UsageSchema>;
export type Work = v.InferOutput<typeof WorkSchema>;
/** How many entries of each field did not fit. */
export type Omitted = v.InferOutput<typeof OmittedSchema>;

export function makeReport(entriesOf: (field: ReportField) => string[] | undefined): Report {
  return Object.fromEntries(REPORT_FIELDS.map((field) => [field, entriesOf(field) ?? []])) as Report;
}

export function isEmptyReport(report: Report): boolean {
  return REPORT_FIELDS.every((field) => report[field].length === 0);
}

/** The newest that says more than notes. It replaces the ones before it. */
export function currentReport(reports: CarriedReport[]): CarriedReport | undefined {
  return reports.findLast(({ report }) =>
    REPORT_FIELDS.some((field) => field !== 'notes' && report[field].length > 0),
  );
}

export function countOmitted(omitted: Omitted, field: string, amount: number): void {
  if (amount > 0) omitted[field] = (omitted[field] ?? 0) + amount;
}
