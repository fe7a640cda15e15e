import * as v from 'valibot';
import { byType } from '#base/store/by-type';
import { Count, Texts, Timestamp, Ulid } from '#base/store/fields';
import { DecisionSchema, McpCallSchema } from '../dialogue/schema.ts';
import { EvidenceSchema } from '../evidence/schema.ts';
import { GapSchema } from '../gap.ts';
import { CarriedReportSchema, OmittedSchema, UsageSchema, WorkSchema } from '../work.ts';

export const REASONS = [
  'manual',
  'pressure',
  'pre_compact',
  'session_end',
  'post_compact',
  'stop_failure',
  'stop',
] as const;
export type Reason = (typeof REASONS)[number];

const ChecklistChange = v.object({
  id: v.string(),
  text: v.optional(v.string()),
  status: v.optional(v.picklist(['pending', 'in_progress', 'completed', 'deleted'])),
});

const Text = v.optional(v.string());
const Flag = v.optional(v.boolean());
/** Which piece of which message. */
export const PartSchema = v.object({ id: v.string(), index: v.number() });

/** `agent` is set inside a subagent. `turn` is a hash of the host's id for the turn. */
const entry = <const Type extends string, const Fields extends v.ObjectEntries>(type: Type, fields: Fields) =>
  v.object({ type: v.literal(type), at: Timestamp, agent: Text, turn: Text, ...fields });

export const EntrySchema = byType([
  entry('tool', { tool: v.string() }),
  entry('edit', {
    tool: v.string(),
    files: v.array(v.object({ path: v.string(), mtime: v.nullable(v.number()) })),
  }),
  entry('command', { tool: v.string(), evidence: v.array(EvidenceSchema) }),
  entry('usage', { usage: v.omit(UsageSchema, ['observed_at']) }),
  /** `text` is absent when prompts are not recorded. `watched`: an interrupt of its turn would be recorded. */
  entry('prompt', { text: Text, pasted: Text, bytes: Count, aside: Flag, watched: Flag }),
  /** A prompt that no person typed. */
  entry('woken', {}),
  /** It shows only that its turn began. */
  entry('activity', {}),
  entry('reply', { text: Text, scheduled: v.optional(Texts) }),
  entry('message', { text: v.string(), part: v.optional(PartSchema) }),
  entry('interrupt', { refused: Flag }),
  entry('withdrawn', { turns: Texts, text: Text }),
  /** The user is being asked to allow a call or approve a plan. */
  entry('asking', { is_plan: v.boolean(), data: Text, file: Text }),
  entry('decision', { decision: DecisionSchema }),
  entry('finding', { text: v.string() }),
  entry('schedule', { text: v.string() }),
  entry('read', { paths: Texts }),
  entry('mcp_call', v.omit(McpCallSchema, ['at']).entries),
  entry('checklist', { items: v.array(ChecklistChange) }),
  entry('checklist_item', { item: ChecklistChange }),
  entry('checklist_sweep', {
    having: ChecklistChange.entries.status,
    status: ChecklistChange.entries.status,
  }),
  entry('model_response', {}),
  entry('failure', { cause: v.string(), model_unavailable: v.boolean(), resets: v.optional(v.string()) }),
  entry('identity', {
    session_id: v.string(),
    adapter: v.nullable(v.string()),
    worktree: v.string(),
    model: v.optional(v.string()),
  }),
  entry('session_end', {}),
  entry('compacting', { manual: Flag }),
  entry('compacted', {}),
  entry('checkpoint', {
    capsule_id: Ulid,
    generation: Count,
    reason: v.picklist(REASONS),
    /** The `revision` of the work state that the capsule holds. */
    revision: Count,
    /** A hash of the capsule's work and checkout, to recognise unchanged state. */
    digest: v.string(),
    written: v.optional(CarriedReportSchema),
  }),
  /** A correction gave a report to a checkpoint that had none. */
  entry('report', { written: CarriedReportSchema }),
  entry('gap', { cause: GapSchema.entries.cause }),
  /** The journal was completed from the host's transcript. An import also puts one that `begins` before its entries. */
  entry('transcript', { imported: v.boolean(), begins: Flag }),
  entry('capture_failed', { problem: v.string() }),
  entry('briefed', { problem: v.optional(v.string()) }),
  entry('inherited', { capsule_id: Ulid, work: WorkSchema, omitted: OmittedSchema, own: v.boolean() }),
  entry('pin', { id: Ulid, text: v.string() }),
  entry('unpin', { id: Ulid }),
]);

export type Entry = v.InferOutput<typeof EntrySchema>;
export type EntryOf<Type extends Entry['type']> = Extract<Entry, { type: Type }>;
/** An entry before it is given its time and instance. */
export type EntryBody = Entry extends infer Each
  ? Each extends Entry
    ? Omit<Each, 'at' | 'agent'>
    : never
  : never;
