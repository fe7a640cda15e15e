import * as v from 'valibot';
import { Commit, Count, Texts, Timestamp, Ulid } from '#base/store/fields';
import type { Instance } from '#session/instance';
import { REASONS } from '#session/journal/entries';
import {
  type CarriedReport,
  isEmptyReport,
  OmittedSchema,
  ReportSchema,
  UsageSchema,
  WorkSchema,
} from '#session/work';
import { TaskSnapshotSchema } from '#tasks/snapshot';

export const MAX_CAPSULE_BYTES = 32 * 1024;

/** What is not known is null, with `unknown_reason`; the lists are then empty. */
const RepoSchema = v.object({
  vcs_backend: v.picklist(['git', 'jj', 'none']),
  branch: v.nullable(v.string()),
  head: v.nullable(Commit),
  dirty: v.nullable(v.boolean()),
  unknown_reason: v.optional(v.string()),
  operation: v.optional(v.string()),
  changed_files: Texts,
  staged_files: Texts,
  modified_files: Texts,
  added_files: Texts,
  deleted_files: Texts,
  untracked_files: Texts,
  renamed_files: v.array(v.object({ from: v.string(), to: v.string() })),
  conflicted_files: Texts,
  diff_files: v.nullable(Count),
  diff_insertions: v.nullable(Count),
  diff_deletions: v.nullable(Count),
  /** How many of `diff_files` were too large for their lines to be counted. */
  diff_too_large: v.optional(Count),
  /** How many entries of the lists stand for untracked files that were too many to list. */
  unlisted_folders: v.optional(Count),
});

export const CapsuleSchema = v.object({
  schema_version: v.literal(1),
  capsule_id: Ulid,
  generation: v.pipe(Count, v.minValue(1)),
  created_at: Timestamp,
  message: v.optional(v.string()),
  reason: v.picklist(REASONS),
  author: v.picklist(['hook', 'agent', 'operator']),
  review_status: v.optional(v.literal('unreviewed')),
  recipient: v.literal('next-agent'),
  stream: v.string(),
  supersedes: v.optional(Ulid),
  /** Null in a shared copy. */
  worktree: v.nullable(v.string()),
  /** Made from the journal of a session that had stopped, so `repo` is from later than `work`. */
  late: v.optional(v.literal(true)),
  session: v.object({
    session_id: v.string(),
    instance_id: v.string(),
    adapter: v.nullable(v.string()),
    model: v.optional(v.string()),
  }),
  context: v.optional(UsageSchema),
  task: v.optional(TaskSnapshotSchema),
  work: WorkSchema,
  report: ReportSchema,
  repo: RepoSchema,
  omitted: OmittedSchema,
});

export type Capsule = v.InferOutput<typeof CapsuleSchema>;
export type Repo = Capsule['repo'];

/** What a person or an agent typed into this capsule, if anything. */
export function writtenReport(capsule: Capsule): CarriedReport | undefined {
  return capsule.message === undefined && isEmptyReport(capsule.report) ? undefined : ownReport(capsule);
}

/** The capsule's report, even an empty one, as later checkpoints carry it. */
export function ownReport(capsule: Capsule): CarriedReport {
  const { capsule_id, session, generation, created_at, message, report, task } = capsule;
  return {
    capsule_id,
    session_id: session.session_id,
    generation,
    at: created_at,
    ...(task && { task_id: task.id }),
    ...(message && { message }),
    report,
  };
}

/** The capsule's work with its own report among the earlier ones, as a reader or an heir takes it. */
export function workWithReport(capsule: Capsule): Capsule['work'] {
  const own = writtenReport(capsule);
  return own ? { ...capsule.work, earlier_reports: [...capsule.work.earlier_reports, own] } : capsule.work;
}

/** When the work in it was last touched, which orders a stream. */
export function workedAt(capsule: Capsule): string {
  return (capsule.late && capsule.work.last_active_at) || capsule.created_at;
}

export function isOfSubagent({ session }: Capsule): boolean {
  return session.instance_id !== session.session_id;
}

export function ownerOf({ session: { session_id, instance_id, adapter } }: Capsule): Instance {
  return {
    sessionId: session_id,
    agentId: instance_id === session_id ? undefined : instance_id,
    adapterId: adapter,
  };
}
