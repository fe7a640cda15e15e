import * as v from 'valibot';

export const SETTINGS_FILE = '.harnery.yaml';
export const MODES = ['script', 'prompt', 'auto', 'off'] as const;
export const SENSITIVITIES = ['private', 'project'] as const;
export const MILESTONES = [
  'task_completed',
  'tests_passing',
  'before_risky_change',
  'before_stopping',
] as const;

const flag = (fallback: boolean) => v.optional(v.boolean(), fallback);
const whole = (min: number, max: number) => v.pipe(v.number(), v.integer(), v.minValue(min), v.maxValue(max));
const text = (maxLength: number) => v.pipe(v.string(), v.nonEmpty(), v.maxLength(maxLength));
const texts = () => v.optional(v.pipe(v.array(text(500)), v.maxLength(200)), []);

/** `.harnery.example.yaml` explains each key. No value here may ever be a command or a path to run. */
export const SettingsSchema = v.strictObject({
  briefing: v.optional(
    v.strictObject({
      // Both hosts cut injected text at 10,000.
      max_bytes: v.optional(whole(1000, 9500), 6000),
      steer_summary: flag(false),
    }),
    {},
  ),
  checkpoints: v.optional(
    v.strictObject({
      mode: v.optional(v.picklist(MODES), 'script'),
      milestones: v.optional(v.array(v.picklist(MILESTONES)), ['task_completed', 'before_stopping']),
      on_stop: flag(false),
      sensitivity: v.optional(v.picklist(SENSITIVITIES), 'private'),
    }),
    {},
  ),
  context: v.optional(
    v.strictObject({
      pressure_percent: v.optional(whole(1, 100), 80),
      window_tokens: v.optional(v.nullable(whole(1000, 100_000_000)), null),
    }),
    {},
  ),
  transcript: v.optional(v.picklist(['off', 'counters']), 'off'),
  stream: v.optional(v.nullable(text(200)), null),
  sessions: v.optional(
    v.strictObject({
      live_minutes: v.optional(whole(1, 10_000), 30),
      offer_hours: v.optional(whole(0, 10_000), 72),
    }),
    {},
  ),
  tasks: v.optional(v.strictObject({ required: flag(false) }), {}),
  privacy: v.optional(
    v.strictObject({
      record_prompts: flag(true),
      record_output: flag(true),
      exclude_paths: texts(),
      redact_patterns: texts(),
    }),
    {},
  ),
  retention: v.optional(
    v.strictObject({
      max_age_days: v.optional(whole(1, 36_500), 30),
      max_total_mb: v.optional(whole(1, 1_000_000), 200),
    }),
    {},
  ),
});

export type Settings = v.InferOutput<typeof SettingsSchema>;
export type Mode = (typeof MODES)[number];
export type Sensitivity = (typeof SENSITIVITIES)[number];

export function defaultSettings(): Settings {
  return v.parse(SettingsSchema, {});
}
