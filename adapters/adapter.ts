import type { Counters, EventDetail, HookName, HostEvent, StatusUpdate, WiredEvent } from './events.ts';
import type { HostSetup, Places } from './host-setup.ts';
import type { Environment, Fields } from './payload.ts';
import type { TranscriptReader } from './transcripts/contract.ts';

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

/** How a payload reached harn. */
export interface Delivery {
  hook: HookName;
  /** Logs that the payload lacks a field which the host has always sent. */
  lacks(field: string): undefined;
}

/** What an adapter keeps between a session's events. It is stored, so it must hold none of the session's text. */
export interface Memory {
  notes: Fields;
  hash(text: string): string;
}

export interface Inference {
  /** All that an event stands for, in order. Its own detail is among them, unless that is to be dropped or put off. */
  details: EventDetail[];
  /** A reply might go to another agent than the one that it is meant for. */
  mustNotReply?: boolean;
  notes: Fields;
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
  /**
   * For a host that does not tell hooks its process id: how their parent's name must start for it to be the host.
   * It is empty for a host that always starts its hooks itself, and has no name of its own.
   */
  processName?: string;
  /** Gives undefined for a payload that is malformed, of no use, or another host's. Never throws. */
  parse(payload: Fields, env: Environment, delivery: Delivery): HostEvent | undefined;
  /** Works out what the host never reports, such as the end of a compaction. */
  infer?(event: HostEvent, payload: Fields, memory: Memory): Inference;
  /** What to print for an event; undefined if the host does not accept this kind of reply there. */
  reply(eventName: string, reply: Reply, payload: Fields): string | undefined;
  /** What to print to show the user a line that the model does not get; undefined if this event cannot. */
  tellUser?(eventName: string, text: string): string | undefined;
  /**
   * `at-session-start`: exactly one session start follows each compaction.
   * `first-chance`: there may be none or several, so a briefing is owed until some hook can deliver it.
   */
  briefs: 'at-session-start' | 'first-chance' | 'never';
  /** An event whose context the host does not store, so that a briefing given there is still owed. */
  fleetingEvent?: string;
  /** How many bytes of the newest prompts the host itself keeps through compaction. */
  retainedPromptBytes: number;
  /** What the host sets for its agent's shell. A host that inherits these takes itself for part of that session. */
  sessionVariables: readonly string[];
  /** The session that a command run by this host's agent belongs to. */
  sessionFromEnvironment(env: Environment): Caller | undefined;
  /** For a host that names no session to its agent's shell: whether this is such a shell. */
  isOwnShell?(env: Environment): boolean;
  /** The session that an MCP call belongs to, if the host names it in `_meta`. */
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
  /** For a host whose own transcripts can be imported. */
  loadReader?(): Promise<{ reader: TranscriptReader }>;
  /** What no hook needs, and so none loads. */
  loadSetup(): Promise<{ setup: HostSetup }>;
}
