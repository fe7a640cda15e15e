import * as v from 'valibot';
import { Count, Timestamp, Ulid } from '../store/fields.ts';

const event = <const Type extends string, const Fields extends v.ObjectEntries>(type: Type, fields: Fields) =>
  v.object({ type: v.literal(type), at: Timestamp, ...fields });

/** The project's append-only log. It holds nothing that a session said, so that forgetting one need not rewrite it. */
export const ProjectEventSchema = v.variant('type', [
  event('checkpoint.created', {
    id: Ulid,
    session_hash: v.pipe(v.string(), v.regex(/^[0-9a-f]{16}$/)),
    generation: Count,
    stream: v.string(),
    task_id: v.optional(Ulid),
    dirty: v.nullable(v.boolean()),
    done: Count,
    remaining: Count,
  }),
  event('pin.added', { id: Ulid, text: v.string() }),
  event('pin.removed', { id: Ulid }),
]);

export type ProjectEvent = v.InferOutput<typeof ProjectEventSchema>;
export type ProjectEventOf<Type extends ProjectEvent['type']> = Extract<ProjectEvent, { type: Type }>;
