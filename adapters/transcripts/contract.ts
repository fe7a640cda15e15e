import type { EventDetail, HostEvent } from '../events.ts';
import type { Environment, Fields } from '../payload.ts';

/** How one host's own transcripts are found and read. No hook loads one unless `transcript` is `full`. */
export interface TranscriptReader {
  /** The main sessions that may have been started in or below these folders. The caller checks each one's `cwd`. */
  find(search: Search): Found[] | Promise<Found[]>;
  /** Whether a record near the start of a file shows it to be this host's, of whatever version. */
  recognises(record: Fields): boolean;
  /** Writes out a session that the host keeps in no file of its own. */
  export?(found: Found, target: string): Promise<void>;
  /** By default one record for each line. */
  records?(file: string, position: Position): Iterable<Fields>;
  /** The file that a session went on in, if that is not this one. */
  latestFile?(file: string): string | undefined;
  /** Earlier files that the session continues, oldest first: before a rewind, or of the session that it forks. */
  history?(file: string): Earlier[];
  subagents?(file: string, sessionId: string): string[];
  /** `memory` is that of the parser which read up to here. */
  parser(asHook: AsHook, memory: Fields): Parser;
  /** The host deletes a rewound turn, so that only its absence tells of it. */
  erasesRewoundTurns?: boolean;
}

export interface Search {
  folders: string[];
  home: string;
  env: Environment;
  /** Sessions that have not changed since this time are not wanted, which may spare a reader its search. */
  since: number;
}

export interface Found extends About {
  sessionId: string;
  /** Absent for a session that has to be exported. */
  file?: string;
  /** In epoch milliseconds. */
  modifiedAt: number;
}

export interface Earlier {
  file: string;
  sessionId: string;
  /** True for the first record that is no longer part of this session. */
  endsAt?(record: Fields): boolean;
}

/** How far a file has been read: to the end of the latest whole record. */
export interface Position {
  offset: number;
}

/** What a transcript says of its session, as far as it has been read. */
export interface About {
  sessionId?: string;
  /** Where the session was started. */
  cwd?: string;
  /** The top of the repository there. */
  root?: string;
  branch?: string;
  model?: string;
  title?: string;
  /** The host's. */
  version?: string;
  /** What happened up to `time` was copied from the session `parent`. */
  fork?: { parent: string; time: number };
  /** The ids of its subagents that may have changed something, where each has to be exported by itself. */
  subagents?: Set<string>;
  /** It was opened and nothing was asked. A session that yields no request without this is not understood. */
  isUnused?: boolean;
}

/**
 * Gives the event of a payload that was rebuilt from records, if a hook would have been run for it.
 * `eventName` is for a host whose payloads do not name their event.
 */
export type AsHook = (payload: Fields, eventName?: string) => EventDetail | undefined;

export interface Parser {
  readonly about: About;
  /** Skips a record that it does not know. Never throws. */
  take(record: Fields): TranscriptEvent[];
  /** What can be told only once there are no more records. */
  finish(): TranscriptEvent[];
  /**
   * What a later parser needs to read on. It is stored, so it is small and holds none of the session's text.
   * With none, the next reading starts where this one did.
   */
  memory?(): Fields | undefined;
}

export interface TranscriptEvent extends Pick<HostEvent, 'agentId' | 'turnId' | 'cwd' | 'detail'> {
  /** In epoch milliseconds. */
  time: number | undefined;
  /** No hook is told this, or not all of it. */
  unseen?: boolean;
  /** Said between tool calls. */
  isRemark?: boolean;
}
