import * as v from 'valibot';
import { byType } from '#base/store/by-type';
import { Commit, Count, Hashed, Timestamp, Ulid } from '#base/store/fields';
import { REPORT_FIELDS } from '#session/work';

export const ITEM_TYPES = ['todo', 'blocker', 'risk', 'note'] as const;
export const LINK_KINDS = ['blocks', 'related'] as const;
export type ItemType = (typeof ITEM_TYPES)[number];
export type LinkKind = (typeof LINK_KINDS)[number];

const event = <const Type extends string, const Fields extends v.ObjectEntries>(type: Type, fields: Fields) =>
  v.object({ type: v.literal(type), at: Timestamp, ...fields });

const Flag = v.optional(v.literal(true));

/**
 * The project's append-only log. It holds nothing that a session said, so that forgetting one need not rewrite it.
 * Release 0.1.0 calls a type that it does not know damage. So a later kind of event is stored as the type whose
 * effect there comes closest, with a field that tells the two apart: see `eventName`.
 */
export const ProjectEventSchema = byType([
  event('checkpoint.created', {
    id: Ulid,
    session_hash: Hashed,
    generation: Count,
    stream: v.string(),
    task_id: v.optional(Ulid),
    dirty: v.nullable(v.boolean()),
    done: Count,
    remaining: Count,
  }),
  event('checkpoint.corrected', {
    id: Ulid,
    task_id: v.optional(Ulid),
    fields: v.array(v.picklist(REPORT_FIELDS)),
  }),
  event('pin.added', { id: Ulid, text: v.string() }),
  event('pin.removed', { id: Ulid }),
  /** `number` is a claim: the first in the log wins, and the loser claims again under the same id. */
  event('task.created', {
    task_id: Ulid,
    number: Count,
    title: v.string(),
    project_id: v.optional(Hashed),
    renamed_from: v.optional(v.string()),
  }),
  event('task.started', {
    task_id: Ulid,
    session_hash: v.optional(Hashed),
    worktree_hash: v.optional(Hashed),
    /** The worktree is the main one, which stays so when the project is moved. */
    is_main: Flag,
    /** What was checked out when somebody started it. */
    head: v.optional(Commit),
    restated: Flag,
  }),
  event('task.completed', { task_id: Ulid, dropped: Flag, restated: Flag }),
  event('task.linked', { task_id: Ulid, kind: v.picklist(LINK_KINDS), other_id: Ulid }),
  event('task.unlinked', { task_id: Ulid, kind: v.picklist(LINK_KINDS), other_id: Ulid }),
  event('progress.added', {
    id: Ulid,
    task_id: Ulid,
    number: Count,
    item_type: v.picklist(ITEM_TYPES),
    text: v.string(),
    reopened: Flag,
  }),
  event('progress.completed', { id: Ulid, task_id: Ulid }),
  event('progress.removed', { id: Ulid, task_id: Ulid }),
  /** With no task, it is the whole project's. */
  event('decision.added', {
    id: Ulid,
    task_id: v.optional(Ulid),
    text: v.string(),
    why: v.optional(v.string()),
    withdraws: v.optional(Ulid),
  }),
]);

export type ProjectEvent = v.InferOutput<typeof ProjectEventSchema>;
export type ProjectEventOf<Type extends ProjectEvent['type']> = Extract<ProjectEvent, { type: Type }>;
export type EventName =
  ProjectEvent['type'] | 'task.renamed' | 'task.dropped' | 'progress.reopened' | 'decision.withdrawn';

/** What an event means. Undefined for one that only repeats a task's status, which 0.1.0 resets at a rename. */
export function eventName(event: ProjectEvent): EventName | undefined {
  if ('restated' in event) return undefined;
  if ('renamed_from' in event) return 'task.renamed';
  if ('dropped' in event) return 'task.dropped';
  if ('reopened' in event) return 'progress.reopened';
  return 'withdraws' in event ? 'decision.withdrawn' : event.type;
}
