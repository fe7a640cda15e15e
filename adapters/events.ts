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
  | 'model-request'
  | 'post-tool-use'
  | 'interrupt'
  | 'dialogue';

export interface WiredEvent {
  name: string;
  hook: HookName;
  matcher?: string;
  /** The host does not wait for it, so it may be recorded after later events. */
  async?: true;
  /** What is lost without it, for an event that an older installation lacks and can do without. */
  brings?: string;
}

/** What happened, in words that belong to no host. Text here is raw: not yet redacted or clipped. */
export interface HostEvent {
  /** The host's own name for the event, as in `Adapter.events`. */
  name: string;
  sessionId: string;
  /** Set inside a subagent. */
  agentId?: string;
  /** The host's id for the turn. Without one, an event belongs to the latest turn. */
  turnId?: string;
  cwd?: string;
  /** Where the session was started, if the host says. It stays put when the agent changes directory. */
  projectDirectory?: string;
  model?: string;
  transcriptPath?: string;
  hostPid?: number;
  usage?: UsageSample;
  detail: EventDetail;
}

export interface StatusUpdate
  extends Pick<HostEvent, 'sessionId' | 'cwd' | 'projectDirectory' | 'model' | 'usage'> {
  /** The account's usage limits, each named by its period, such as `5h`. */
  limits?: { period: string; usedPercent: number }[];
}

export type EventDetail =
  | {
      type: 'session_start';
      source: 'new' | 'clear' | 'resume' | 'compact' | 'fork';
      /** How long ago the conversation that it continues had its last reply. */
      idleSeconds?: number;
    }
  | { type: 'session_end' }
  /**
   * `text` is what the user typed: empty when the host or another agent sent the message. One that has the id of a
   * running turn was typed during it; a host without ids says so with `aside`.
   */
  | { type: 'prompt'; text: string; aside?: boolean; decisions?: Decision[] }
  /** `refused`: by turning down the latest `permission_request`. Absent if the host does not say. */
  | { type: 'interrupt'; refused?: boolean }
  /** Turns that the model no longer has, after a rewind. With `text`, only that message of theirs, taken back. */
  | { type: 'withdrawn'; turnIds: string[]; text?: string }
  /** The user is being asked to allow a call, or to approve a plan. */
  | { type: 'permission_request'; call: string; plan?: Plan }
  /** What tool calls showed that no `tool` event does, such as a refusal. */
  | { type: 'actions'; actions: DialogueAction[] }
  /** A subagent's last words, as an event of the agent that started it. */
  | { type: 'subagent_report'; text: string }
  | { type: 'tool'; tool: string; toolUseId?: string; action?: ToolAction }
  | { type: 'checklist_item'; item: ChecklistChange }
  /** `scheduled`: prompts that the host will later send as if they had been typed. */
  | { type: 'reply'; text?: string; scheduled?: string[] }
  /** A request is about to go to the model. It is only a chance to brief. */
  | { type: 'model_request' }
  /** A model request went through, which also ends any earlier failure. */
  | { type: 'model_response' }
  /** `resets` says when a usage limit ends, in the host's words. */
  | { type: 'failure'; cause: string; modelUnavailable: boolean; resets?: string }
  /** `manual`: the user asked for it, between turns. */
  | { type: 'compacting'; manual?: boolean }
  | { type: 'compacted'; summary?: string }
  | { type: 'usage' };

export type ToolAction =
  | { type: 'edit'; paths: string[] }
  | ShellRun
  | { type: 'checklist'; items: ChecklistChange[] }
  | { type: 'checklist_item'; item: ChecklistChange }
  | { type: 'checklist_changes'; changes: (ChecklistChange | ChecklistSweep)[] }
  | DialogueAction;

export type DialogueAction =
  | { type: 'decisions'; decisions: Decision[] }
  | { type: 'read'; paths: string[] }
  /** Any MCP call that succeeded. Recording works out whether it changed something. */
  | { type: 'mcp'; server: string; tool: string; input: Record<string, unknown>; output: string }
  /** What the agent told the user before its turn ended. `part` places a piece of a message that is streamed. */
  | { type: 'message'; text: string; part?: { id: string; index: number } }
  | { type: 'schedule'; prompt: string };

/** What the user decided outside a prompt. `answer` and `feedback` are their own words. */
export type Decision =
  | { type: 'answer'; question: string; answer: string }
  /** `call` is the command, or the tool's name and its file. */
  | { type: 'refusal'; call: string; feedback?: string }
  | ({ type: 'plan'; approved: boolean; feedback?: string } & Plan);

export interface Plan {
  text?: string;
  file?: string;
}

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

/** Gives a status to every item of the agent's own, or to those `having` another. */
export interface ChecklistSweep {
  having?: ChecklistChange['status'];
  status: NonNullable<ChecklistChange['status']>;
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
