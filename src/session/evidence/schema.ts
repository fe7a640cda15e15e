import * as v from 'valibot';
import { Count, Texts, Timestamp } from '#base/store/fields';

export const CommandSchema = v.object({
  at: Timestamp,
  command: v.string(),
  kind: v.picklist(['check', 'effect', 'background', 'other']),
  outcome: v.picklist(['passed', 'failed', 'unknown']),
  unknown_because: v.optional(
    v.picklist(['no_exit_code', 'exit_code_hidden', 'interrupted', 'partly_passed']),
  ),
  exit_code: v.nullable(v.pipe(v.number(), v.integer())),
  /** The checks of which this is still the latest run. */
  checks: Texts,
  output: Texts,
  /** How many files are known to have been edited after a check. */
  edited_since: v.optional(Count),
});

/** A command as the journal keeps it. */
export const EvidenceSchema = v.omit(CommandSchema, ['at', 'edited_since']);

export type Command = v.InferOutput<typeof CommandSchema>;
