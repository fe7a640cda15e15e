import * as v from 'valibot';
import { Count, Timestamp } from '#base/store/fields';

/** What the user decided outside a prompt. `stopped_at`: they ended the turn while asked about a call, or soon after. */
const DECISIONS = ['answer', 'refusal', 'stopped_at', 'plan_approved', 'plan_rejected'] as const;

export const DecisionSchema = v.object({
  kind: v.picklist(DECISIONS),
  /** Never the user's words: a question, a call, a plan, a reply, a paste. */
  data: v.optional(v.string()),
  /** Only ever what the user typed or chose. */
  said: v.optional(v.string()),
  file: v.optional(v.string()),
});

/** Something that followed a prompt in its turn. `message` is what the agent said on the way, `report` a subagent's. */
const StepSchema = v.object({
  ...DecisionSchema.entries,
  kind: v.picklist([...DECISIONS, 'paste', 'aside', 'message', 'report', 'reply']),
  at: Timestamp,
  /** Set if it came in a later turn that had no request of its own. */
  id: v.optional(v.string()),
});

/** An exchange: a prompt, what it answered, and what followed it. Texts are verbatim, but for redaction and gaps. */
export const RequestSchema = v.object({
  turn: Count,
  at: Timestamp,
  /** What the user typed. Empty if they only pasted, or if the steps followed no recorded prompt. */
  text: v.string(),
  /** `interrupted`: it ended with no reply. `handed_over`: open in the session that was resumed. */
  status: v.picklist(['open', 'ended', 'interrupted', 'handed_over']),
  /** It was the user who interrupted it. */
  stopped: v.optional(v.literal(true)),
  /** How many prompt bytes this session's host had received before it; absent if it came from another session. */
  host_offset: v.optional(Count),
  /** A hash of the host's id for the turn. */
  id: v.optional(v.string()),
  /** The part of the agent's previous reply that it answers. */
  asked: v.optional(v.string()),
  /** How much the user's words read like a rule or a reversal. Only older exchanges of a long session have it. */
  weight: v.optional(v.number()),
  steps: v.optional(v.array(StepSchema)),
});

/** An MCP call that changed something, with the ids and links in what it returned. */
export const McpCallSchema = v.object({
  at: Timestamp,
  /** The server and the tool. */
  call: v.string(),
  subject: v.optional(v.string()),
  result: v.optional(v.string()),
});

export type Decision = v.InferOutput<typeof DecisionSchema>;
export type Step = v.InferOutput<typeof StepSchema>;
export type Request = v.InferOutput<typeof RequestSchema>;
export type McpCall = v.InferOutput<typeof McpCallSchema>;

export function isDecision({ kind }: Step): boolean {
  return DECISIONS.some((decision) => decision === kind);
}
