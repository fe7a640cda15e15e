import * as v from 'valibot';
import { Count, Texts, Timestamp } from '#base/store/fields';
import { TreeMarkSchema } from '#checkout/tree-mark';

const Flag = v.optional(v.literal(true));
const Outcome = v.picklist(['passed', 'failed', 'unknown']);
const ObjectId = v.optional(v.pipe(v.string(), v.regex(/^[0-9a-f]{7,64}$/)));

const EffectSchema = v.object({
  /** Equal for two effects on one thing. Its first word is the kind of thing. */
  key: v.string(),
  /** What was done and to what, such as "pushed" and "main to origin". Unless it passed, `what` is the command. */
  did: v.string(),
  what: v.string(),
  outcome: Outcome,
  /** What doing it again would cost, from 0 (nothing) to 3 (other people would see it twice). */
  harm: Count,
  times: v.optional(Count),
  /** The key of an earlier effect that this one takes back. With `replaces`, this one then stands in its place. */
  undoes: v.optional(v.string()),
  replaces: Flag,
  commit: ObjectId,
  stash: ObjectId,
  /** Where a stash was in the repository when it was last looked for. */
  now_in: v.optional(v.pipe(v.string(), v.regex(/^stash@\{\d+\}$/))),
});

/** Whether a check still holds. It is worked out for each view, against the live checkout. */
const SinceSchema = v.object({
  state: v.picklist(['unchanged', 'changed', 'unknown']),
  /** A few of the files that changed, or else of the folders in which one was added or removed. */
  paths: v.optional(Texts),
  head_moved: Flag,
  reason: v.optional(v.string()),
});

export const CommandSchema = v.object({
  at: Timestamp,
  command: v.string(),
  kind: v.picklist(['check', 'effect', 'background', 'other']),
  outcome: Outcome,
  unknown_because: v.optional(
    v.picklist(['no_exit_code', 'exit_code_hidden', 'interrupted', 'partly_passed']),
  ),
  /** The outcome was read from the output, not from the exit code. */
  from_output: Flag,
  /** It could not start. Its outcome is `unknown`. */
  did_not_run: Flag,
  /** For a failed check: whether another step of its line may be the one that failed. */
  step_in_doubt: v.optional(v.boolean()),
  /** It only looks, as `grep` does, so failing is an answer and not a fault. */
  only_looks: Flag,
  exit_code: v.nullable(v.pipe(v.number(), v.integer())),
  /** The checks of which this is still the latest run. */
  checks: Texts,
  /** The checks that its task runner said it ran. */
  includes: v.optional(Texts),
  effects: v.optional(v.array(EffectSchema)),
  output: Texts,
  mark: v.optional(TreeMarkSchema),
  /** How many files are known to have changed after a check. */
  edited_since: v.optional(Count),
  since: v.optional(SinceSchema),
});

/** A command as the journal keeps it. */
export const EvidenceSchema = v.omit(CommandSchema, ['at', 'edited_since', 'since']);

export type Command = v.InferOutput<typeof CommandSchema>;
export type Evidence = v.InferOutput<typeof EvidenceSchema>;
export type Effect = v.InferOutput<typeof EffectSchema>;
export type Since = v.InferOutput<typeof SinceSchema>;
