import * as v from 'valibot';
import { Count, Timestamp, Ulid } from '#base/store/fields';
import { PinSchema } from '#session/work';
import { ITEM_TYPES, LINK_KINDS } from './events.ts';

/** A task is `active` once it has been started. */
export const TASK_STATUSES = ['open', 'active', 'done'] as const;

export const MAIN_WORKTREE = 'main';

const TaskSchema = v.object({
  id: Ulid,
  number: Count,
  title: v.string(),
  status: v.picklist(TASK_STATUSES),
  /** Closed without being finished. Its status is `done`. */
  dropped: v.optional(v.literal(true)),
  created_at: Timestamp,
  updated_at: Timestamp,
});

const ItemSchema = v.object({
  id: Ulid,
  number: Count,
  task_id: Ulid,
  type: v.picklist(ITEM_TYPES),
  text: v.string(),
  /** A removed item stays, so that its number is never given again. */
  status: v.picklist(['open', 'done', 'removed']),
  at: Timestamp,
});

const DecisionSchema = v.object({
  id: Ulid,
  /** Its place among the decisions in the log. */
  number: Count,
  task_id: v.optional(Ulid),
  text: v.string(),
  why: v.optional(v.string()),
  at: Timestamp,
});

const LinkSchema = v.object({ task_id: Ulid, kind: v.picklist(LINK_KINDS), other_id: Ulid });

/** Hooks read this, so it holds nothing for each checkpoint. Lists are oldest first. */
export const LedgerStateSchema = v.object({
  project_id: v.optional(v.string()),
  pins: v.array(PinSchema),
  tasks: v.array(TaskSchema),
  items: v.array(ItemSchema),
  decisions: v.array(DecisionSchema),
  withdrawn_decisions: v.array(DecisionSchema),
  links: v.array(LinkSchema),
  /** `holder` is the hash of a session id or of a worktree's path, or `MAIN_WORKTREE`. */
  bindings: v.array(v.object({ holder: v.string(), task_id: Ulid })),
});

/** What outlives sessions: the project's events, folded. */
export type LedgerState = v.InferOutput<typeof LedgerStateSchema>;
export type Task = v.InferOutput<typeof TaskSchema>;
export type ProgressItem = v.InferOutput<typeof ItemSchema>;
export type Decision = v.InferOutput<typeof DecisionSchema>;
export type Link = v.InferOutput<typeof LinkSchema>;

export function emptyLedger(): LedgerState {
  return { pins: [], tasks: [], items: [], decisions: [], withdrawn_decisions: [], links: [], bindings: [] };
}

/** `related` has no direction. */
export function isSameLink(a: Link, b: Link): boolean {
  const joins = (from: string, to: string): boolean => a.task_id === from && a.other_id === to;
  return (
    a.kind === b.kind &&
    (joins(b.task_id, b.other_id) || (a.kind === 'related' && joins(b.other_id, b.task_id)))
  );
}

/** The status as people are told it. */
export function taskStanding({ status, dropped }: Task): Task['status'] | 'dropped' {
  return dropped ? 'dropped' : status;
}
