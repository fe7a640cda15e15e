import type { Counters, HostEvent } from './events.ts';
import type { Fields } from './payload.ts';

export type Environment = Record<string, string | undefined>;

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

/** `context` is for the model that does the work, `summary_request` for the one that writes the summary. */
export interface Reply {
  kind: 'context' | 'summary_request';
  text: string;
}

/** The agent that ran a command or called a tool. */
export interface Caller {
  sessionId: string;
  /** Set inside a subagent. */
  agentId?: string;
}

/** All that harn knows about one host. An adapter parses, replies and declares; it handles nothing. */
export interface Adapter {
  id: string;
  label: string;
  events: readonly WiredEvent[];
  wiring: Wiring;
  /** Gives undefined for a payload that is malformed, of no use, or another host's. Never throws. */
  parse(payload: Fields, env: Environment): HostEvent | undefined;
  /** What to print for an event; undefined if the host does not accept this kind of reply there. */
  reply(eventName: string, reply: Reply): string | undefined;
  /** The session that a command run by this host's agent belongs to. */
  sessionFromEnvironment(env: Environment): Caller | undefined;
  /**
   * `at-session-start`: exactly one session start follows each compaction.
   * `first-chance`: there may be none or several, so a briefing is owed until some hook can deliver it.
   */
  briefs: 'at-session-start' | 'first-chance' | 'never';
  /** How many bytes of the newest prompts the host itself keeps through compaction. */
  retainedPromptBytes: number;
  /** The program and arguments that start an interactive session with a first prompt. */
  launch?(prompt: string): [program: string, ...args: string[]];
  /** Takes numbers from the last records of a transcript, newest first. */
  readCounters?(records: Fields[], toolUseId?: string): Counters;
}

export interface Wiring {
  /** Programs on PATH, any of which shows that the host is installed. */
  programs: readonly string[];
  /** The hook settings, relative to the checkout. */
  projectFile: string;
  userFile(home: string, env: Environment): string;
  /** Whether linked worktrees use the main checkout's `projectFile`. */
  sharedByWorktrees: boolean;
  /** A folder that a linked worktree must have, even empty, before the host looks in the main checkout. */
  worktreeFolder?: string;
  /** Top-level keys that the file must have. */
  requiredKeys?: Record<string, unknown>;
  /** One element of the file's `hooks.<event>` list. */
  entry(event: WiredEvent, command: string, timeoutSeconds: number): object;
  /** For a host that does not tell hooks its process id: the name that their parent must have to be the host. */
  processName?: string;
  /** What the user must do or know before the hooks run. */
  notice?: string;
}
