export const SETTINGS_FILE = '.harnery.yaml';
export const MODES = ['script', 'prompt', 'auto', 'off'] as const;
export const SENSITIVITIES = ['private', 'project'] as const;
export const TRANSCRIPT_LEVELS = ['off', 'counters', 'full'] as const;
export const MILESTONES = [
  'task_completed',
  'tests_passing',
  'before_risky_change',
  'before_stopping',
] as const;

export type Mode = (typeof MODES)[number];
export type Sensitivity = (typeof SENSITIVITIES)[number];
export type Milestone = (typeof MILESTONES)[number];

/** `.harnery.example.yaml` explains each key. No value here may ever be a command or a path to run. */
export interface Settings {
  briefing: { max_bytes: number | null; steer_summary: boolean };
  checkpoints: { mode: Mode; milestones: Milestone[]; on_stop: boolean; sensitivity: Sensitivity };
  /** How the project's own checks start. They are only compared with what the agent ran. */
  checks: string[];
  context: { pressure_percent: number; window_tokens: number | null };
  transcript: (typeof TRANSCRIPT_LEVELS)[number];
  stream: string | null;
  sessions: { live_minutes: number; offer_hours: number };
  tasks: { required: boolean };
  privacy: {
    record_prompts: boolean;
    record_output: boolean;
    exclude_paths: string[];
    redact_patterns: string[];
  };
  retention: { max_age_days: number; max_total_mb: number };
}

/** Apart from the schema, so that a hook with no settings file builds none. */
export function defaultSettings(): Settings {
  return {
    briefing: { max_bytes: null, steer_summary: false },
    checkpoints: {
      mode: 'script',
      milestones: ['task_completed', 'before_stopping'],
      on_stop: false,
      sensitivity: 'private',
    },
    checks: [],
    context: { pressure_percent: 80, window_tokens: null },
    transcript: 'off',
    stream: null,
    sessions: { live_minutes: 30, offer_hours: 72 },
    tasks: { required: false },
    privacy: { record_prompts: true, record_output: true, exclude_paths: [], redact_patterns: [] },
    retention: { max_age_days: 30, max_total_mb: 200 },
  };
}

/** What hooks do under these settings, as the end of a sentence. */
export function recordingUnder({ checkpoints, privacy }: Settings): string {
  if (checkpoints.mode === 'off') return 'nothing is recorded';
  const withheld = [!privacy.record_prompts && 'prompts', !privacy.record_output && 'output'].filter(Boolean);
  return withheld.length > 0
    ? `work is recorded without ${withheld.join(' or ')}`
    : 'the last valid settings apply';
}

/** Hosts cut what a hook injects at 10,000. */
export const MAX_BRIEFING_BYTES = 9500;
const HANDOFF_BYTES = 16_000;

/** For what a hook injects, such as the briefing after a compaction. */
export function briefingBytes({ briefing }: Settings): number {
  return briefing.max_bytes ?? MAX_BRIEFING_BYTES;
}

/** For an agent that has nothing else, and gets the text as a prompt or as a tool's result. */
export function handoffBytes({ briefing }: Settings): number {
  return briefing.max_bytes ?? HANDOFF_BYTES;
}
