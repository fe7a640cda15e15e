import * as v from 'valibot';
import { Count, Timestamp, Ulid } from '#base/store/fields';
import { McpCallSchema, RequestSchema } from '../dialogue/schema.ts';
import { GapSchema } from '../gap.ts';
import { OmittedSchema, PinSchema, UsageSchema, WorkSchema } from '../work.ts';
import { PartSchema, REASONS } from './entries.ts';
import { INITIAL_LIFECYCLE, LifecycleSchema } from './phase.ts';
import { initialTurnOrder, TurnOrderSchema } from './turn-order.ts';

const EditSchema = v.object({ path: v.string(), at: Timestamp, mtime: v.nullable(v.number()) });

/** Where the conversation stands. */
const TalkSchema = v.object({
  order: TurnOrderSchema,
  /** The latest prompt was not recorded, so what follows it belongs to no request. */
  is_unrecorded: v.optional(v.boolean()),
  /** Set while an import's entries are folded: about this much dialogue has come since any was shed. */
  batched: v.optional(Count),
  /** The last reply in full, until the agent goes back to work. */
  answerable: v.nullable(v.string()),
  /** What the user was asked to allow, until something shows their answer. */
  asking: v.nullable(
    v.object({ is_plan: v.boolean(), data: v.optional(v.string()), file: v.optional(v.string()) }),
  ),
  /** What the agent has said during the running turn. */
  narration: v.array(v.object({ at: Timestamp, text: v.string(), part: v.optional(PartSchema) })),
  /** How the latest request stood before the turn with this id carried it on. */
  reopened: v.optional(v.pick(RequestSchema, ['id', 'status', 'stopped'])),
});

const InstanceStateSchema = v.object({
  /** Null for the main agent. */
  agent: v.nullable(v.string()),
  /** A subagent's worktree, if that is not its parent's. */
  worktree: v.optional(v.string()),
  ...v.omit(WorkSchema, [
    'objective',
    'current_request',
    'pins',
    'touched_files',
    'read_files',
    'mcp_calls',
    'failure',
  ]).entries,
  mcp_calls: v.array(McpCallSchema),
  talk: TalkSchema,
  /** Least recently read first. */
  reads: v.array(v.object({ path: v.string(), times: Count })),
  edits: v.array(EditSchema),
  failure: v.nullable(
    v.object({ cause: v.string(), model_unavailable: v.boolean(), resets: v.optional(v.string()) }),
  ),
  omitted: OmittedSchema,
  turns: Count,
  prompt_bytes: Count,
  usage: v.nullable(UsageSchema),
  lifecycle: LifecycleSchema,
  /** Goes up with every entry that changes the work. */
  revision: Count,
  checkpoint: v.nullable(
    v.object({
      capsule_id: Ulid,
      generation: Count,
      reason: v.picklist(REASONS),
      at: Timestamp,
      revision: Count,
      digest: v.string(),
    }),
  ),
  inherited: v.array(Ulid),
});

export const SessionStateSchema = v.object({
  identity: v.nullable(
    v.object({
      session_id: v.string(),
      adapter: v.nullable(v.string()),
      worktree: v.string(),
      model: v.optional(v.string()),
    }),
  ),
  pins: v.array(PinSchema),
  /** The latest time that tool calls may have gone unrecorded. */
  gap: v.optional(GapSchema),
  /** The revision of the main agent's work at its latest import. */
  imported: v.optional(Count),
  main: InstanceStateSchema,
  /** Least recently active first. */
  subagents: v.array(InstanceStateSchema),
});

export type Edit = v.InferOutput<typeof EditSchema>;
export type InstanceState = v.InferOutput<typeof InstanceStateSchema>;
export type SessionState = v.InferOutput<typeof SessionStateSchema>;

export function initialSessionState(): SessionState {
  return { identity: null, pins: [], main: initialInstanceState(null), subagents: [] };
}

function initialInstanceState(agent: string | null): InstanceState {
  return {
    agent,
    requests: [],
    talk: { order: initialTurnOrder(), answerable: null, asking: null, narration: [] },
    reads: [],
    mcp_calls: [],
    turn_summary: null,
    last_tool: null,
    checklist: [],
    commands: [],
    earlier_reports: [],
    last_active_at: null,
    edits: [],
    failure: null,
    omitted: {},
    turns: 0,
    prompt_bytes: 0,
    usage: null,
    lifecycle: INITIAL_LIFECYCLE,
    revision: 0,
    checkpoint: null,
    inherited: [],
  };
}

export function instanceState(session: SessionState, agent: string | undefined): InstanceState {
  if (agent === undefined) return session.main;
  return session.subagents.find((instance) => instance.agent === agent) ?? initialInstanceState(agent);
}

/** Whether the journal holds work that no capsule does. */
export function hasUnsavedWork(instance: InstanceState): boolean {
  const { requests, edits, checklist, commands, revision, checkpoint } = instance;
  const hasWork = [requests, edits, checklist, commands].some((list) => list.length > 0);
  return hasWork && revision > (checkpoint?.revision ?? 0);
}
