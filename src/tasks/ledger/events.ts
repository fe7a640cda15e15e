import * as v from 'valibot';
import { byType } from '#base/store/by-type';
import { Count, Hashed, Timestamp, Ulid } from '#base/store/fields';
import { REPORT_FIELDS } from '#session/work';

export const ITEM_TYPES = ['todo', 'blocker', 'risk', 'note'] as const;
export const LINK_KINDS = ['blocks', 'related'] as const;
export type ItemType = (typeof ITEM_TYPES)[number];
export type LinkKind = (typeof LINK_KINDS)[number];

const event = <const Type extends string, const Fields extends v.ObjectEntries>(type: Type, fields: Fields) =>
  v.object({ type: v.literal(type), at: Timestamp, ...fields });

/** The project's append-only log. It holds nothing that a session said, so that forgetting one need not rewrite it. */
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
  event('task.created', { task_id: Ulid, number: Count, title: v.string(), project_id: v.optional(Hashed) }),
  event('task.started', {
    task_id: Ulid,
    session_hash: v.optional(Hashed),
    worktree_hash: v.optional(Hashed),
  }),
  event('task.completed', { task_id: Ulid }),
  event('task.linked', { task_id: Ulid, kind: v.picklist(LINK_KINDS), other_id: Ulid }),
  event('task.unlinked', { task_id: Ulid, kind: v.picklist(LINK_KINDS), other_id: Ulid }),
  event('progress.added', {
    id: Ulid,
    task_id: Ulid,
    number: Count,
    item_type: v.picklist(ITEM_TYPES),
    text: v.string(),
  }),
  event('progress.completed', { id: Ulid, task_id: Ulid }),
  event('progress.removed', { id: Ulid, task_id: Ulid }),
  /** With no task, it is the whole project's. */
  event('decision.added', {
    id: Ulid,
    task_id: v.optional(Ulid),
    text: v.string(),
    why: v.optional(v.string()),
  }),
]);

export type ProjectEvent = v.InferOutput<typeof ProjectEventSchema>;
export type ProjectEventOf<Type extends ProjectEvent['type']> = Extract<ProjectEvent, { type: Type }>;
