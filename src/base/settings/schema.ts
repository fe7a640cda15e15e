import * as v from 'valibot';
import type { Schema } from '../store/records.ts';
import {
  defaultSettings,
  MAX_BRIEFING_BYTES,
  MILESTONES,
  MODES,
  SENSITIVITIES,
  type Settings,
  TRANSCRIPT_LEVELS,
} from './settings.ts';

type WithDefault<T> = v.OptionalSchema<Schema<T>, T>;

const flag = (fallback: boolean): WithDefault<boolean> => v.optional(v.boolean(), fallback);
const whole = (min: number, max: number): Schema<number> =>
  v.pipe(v.number(), v.integer(), v.minValue(min), v.maxValue(max));
const text = (maxLength: number): Schema<string> => v.pipe(v.string(), v.nonEmpty(), v.maxLength(maxLength));
const texts = (fallback: string[]): WithDefault<string[]> =>
  v.optional(v.pipe(v.array(text(500)), v.maxLength(200)), fallback);

/** Checks what a file sets, and fills in the defaults. */
export function settingsSchema(): Schema<Settings> {
  const { briefing, checkpoints, context, transcript, stream, sessions, tasks, privacy, retention } =
    defaultSettings();
  return v.strictObject({
    briefing: v.optional(
      v.strictObject({
        max_bytes: v.optional(v.nullable(whole(1000, MAX_BRIEFING_BYTES)), briefing.max_bytes),
        steer_summary: flag(briefing.steer_summary),
      }),
      {},
    ),
    checkpoints: v.optional(
      v.strictObject({
        mode: v.optional(v.picklist(MODES), checkpoints.mode),
        milestones: v.optional(v.array(v.picklist(MILESTONES)), checkpoints.milestones),
        on_stop: flag(checkpoints.on_stop),
        sensitivity: v.optional(v.picklist(SENSITIVITIES), checkpoints.sensitivity),
      }),
      {},
    ),
    checks: texts([]),
    context: v.optional(
      v.strictObject({
        pressure_percent: v.optional(whole(1, 100), context.pressure_percent),
        window_tokens: v.optional(v.nullable(whole(1000, 100_000_000)), context.window_tokens),
      }),
      {},
    ),
    transcript: v.optional(v.picklist(TRANSCRIPT_LEVELS), transcript),
    stream: v.optional(v.nullable(text(200)), stream),
    sessions: v.optional(
      v.strictObject({
        live_minutes: v.optional(whole(1, 10_000), sessions.live_minutes),
        offer_hours: v.optional(whole(0, 10_000), sessions.offer_hours),
      }),
      {},
    ),
    tasks: v.optional(v.strictObject({ required: flag(tasks.required) }), {}),
    privacy: v.optional(
      v.strictObject({
        record_prompts: flag(privacy.record_prompts),
        record_output: flag(privacy.record_output),
        exclude_paths: texts(privacy.exclude_paths),
        redact_patterns: texts(privacy.redact_patterns),
      }),
      {},
    ),
    retention: v.optional(
      v.strictObject({
        max_age_days: v.optional(whole(1, 36_500), retention.max_age_days),
        max_total_mb: v.optional(whole(1, 1_000_000), retention.max_total_mb),
      }),
      {},
    ),
  });
}
