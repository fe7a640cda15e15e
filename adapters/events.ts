/** The entrypoints under `hooks/` that hosts' events are wired to. */
export type HookName =
  | 'pre-compact'
  | 'post-compact'
  | 'session-start'
  | 'session-end'
  | 'stop'
  | 'stop-failure'
  | 'task-created'
  | 'task-completed'
  | 'user-prompt-submit'
  | 'post-tool-use';

export interface WiredEvent {
  name: string;
  hook: HookName;
  matcher?: string;
}

/** What happened, in words that belong to no host. Text here is raw: not yet redacted or clipped. */
export interface HostEvent {
  /** The host's own name for the event, as in `Adapter.events`. */
  name: string;
  sessionId: string;
  /** Set inside a subagent. */
  agentId?: string;
  cwd?: string;
  /** Where the session was started, if the host says. It stays put when the agent changes directory. */
  projectDirectory?: string;
  model?: string;
  transcriptPath?: string;
  hostPid?: number;
  usage?: UsageSample;
  detail: EventDetail;
}

export type StatusUpdate = Pick<HostEvent, 'sessionId' | 'cwd' | 'projectDirectory' | 'model' | 'usage'>;

export type EventDetail =
  | { type: 'session_start'; source: 'new' | 'clear' | 'resume' | 'compact' | 'fork' }
  | { type: 'session_end' }
  /** `text` is what the user typed: empty when the host sent a message of its own. */
  | { type: 'prompt'; text: string }
  | { type: 'tool'; tool: string; toolUseId?: string; action?: ToolAction }
  | { type: 'checklist_item'; item: ChecklistChange }
  | { type: 'reply'; text?: string }
  /** A model request went through, which also ends any earlier failure. */
  | { type: 'model_response' }
  | { type: 'failure'; cause: string; modelUnavailable: boolean }
  | { type: 'compacting' }
  | { type: 'compacted'; summary?: string }
  | { type: 'usage' };

export type ToolAction =
  | { type: 'edit'; paths: string[] }
  | ShellRun
  | { type: 'checklist'; items: ChecklistChange[] }
  | { type: 'checklist_item'; item: ChecklistChange };

export interface ShellRun {
  type: 'command';
  command: string;
  output: string;
  exitCode?: number;
  /** It was stopped or refused, so that there is no exit code to know. */
  interrupted?: boolean;
  background?: boolean;
}

export interface ChecklistChange {
  id: string;
  text?: string;
  status?: 'pending' | 'in_progress' | 'completed' | 'deleted';
}

export interface UsageSample {
  usedTokens?: number;
  windowTokens?: number;
  usedPercent?: number;
  source: 'payload' | 'statusline' | 'transcript';
}

/** The only things that are ever taken from a transcript. */
export interface Counters {
  usedTokens?: number;
  windowTokens?: number;
  exitCode?: number;
}
