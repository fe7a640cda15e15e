import type { Counters, EventDetail, HostEvent, StatusUpdate, WiredEvent } from './events.ts';
import type { HostSetup, Places } from './host-setup.ts';
import type { Environment, Fields } from './payload.ts';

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
  /** The file that wires the hooks. With `sharedByWorktrees`, linked worktrees use the main checkout's. */
  hookFile: Places & {
    sharedByWorktrees: boolean;
    /** Where `--team` writes, if the project's file is one that nobody commits. */
    team?: string;
  };
  /** For a host that does not tell hooks its process id: the name that their parent must have to be the host. */
  processName?: string;
  /** Gives undefined for a payload that is malformed, of no use, or another host's. Never throws. */
  parse(payload: Fields, env: Environment): HostEvent | undefined;
  /**
   * What the host never reports but this event shows to have happened before it, such as the end of a compaction.
   * `notes` are those that the session's last event returned. They are stored, so they must hold none of its text.
   */
  infer?(event: HostEvent, payload: Fields, notes: Fields): { before: EventDetail[]; notes: Fields };
  /** What to print for an event; undefined if the host does not accept this kind of reply there. */
  reply(eventName: string, reply: Reply): string | undefined;
  /** What to print to show the user a line that the model does not get; undefined if this event cannot. */
  tellUser?(eventName: string, text: string): string | undefined;
  /**
   * `at-session-start`: exactly one session start follows each compaction.
   * `first-chance`: there may be none or several, so a briefing is owed until some hook can deliver it.
   */
  briefs: 'at-session-start' | 'first-chance' | 'never';
  /** How many bytes of the newest prompts the host itself keeps through compaction. */
  retainedPromptBytes: number;
  /** What the host sets for its agent's shell. A host that inherits these takes itself for part of that session. */
  sessionVariables: readonly string[];
  /** The session that a command run by this host's agent belongs to. */
  sessionFromEnvironment(env: Environment): Caller | undefined;
  /** The same for an MCP call, if the host names it in `_meta`. */
  sessionFromCall?(meta: Fields): Caller | undefined;
  /** Whether this process is a command that the host may have confined. */
  isSandboxed?(env: Environment): boolean;
  /** The program and arguments that start an interactive session with a first prompt. */
  launch?(prompt: string): [program: string, ...args: string[]];
  /** Takes numbers from the last records of a transcript, newest first. */
  readCounters?(records: Fields[], toolUseId?: string): Counters;
  /** The session that a record at the start of a fork's transcript names as its parent. */
  forkedFrom?(record: Fields): string | undefined;
  /** For a host that runs a command for its status line. */
  parseStatus?(payload: Fields): StatusUpdate | undefined;
  /** What no hook needs, and so none loads. */
  loadSetup(): Promise<{ setup: HostSetup }>;
}
