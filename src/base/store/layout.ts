import type { Store } from './store.ts';

/** Where everything lives under `.harnery/`. Ids and names from outside become paths only as hashes. */
export const LAYOUT = {
  sessions: 'context',
  heartbeats: 'live',
  streams: 'streams',
  shared: 'shared',
  settings: 'settings',
  seen: 'seen',
  documents: 'documents',
  servers: 'servers',
  forgotten: 'forgotten',
  events: 'events.jsonl',
  ledger: 'ledger.json',
  pruning: 'pruning.json',
  retired: 'retired.jsonl',
  imports: 'imports.json',
  clock: 'clock',
  mark: 'mark',
  ownWrites: 'own-writes.jsonl',
  departures: 'departures.jsonl',
  log: 'logs/harn.log',
  previousLog: 'logs/harn.1.log',
} as const;

export interface SessionFiles {
  directory: string;
  journal: string;
  state: string;
  wiring: string;
  /** What the adapter remembers between events. */
  notes: string;
  /** Whether the MCP server is expected to record the session's tool calls, and which process does. */
  server: string;
  /** Where its turns stand in the project's order of work. */
  turns: string;
  /** Where the host keeps its transcript, and how far that has been read. */
  transcript: string;
  /** Says, from outside the session's folder, that the user erased it. */
  forgotten: string;
  heartbeat: string;
  capsules: string;
  attachments: string;
  capsule(generation: number): string;
  attachment(generation: number, name?: AttachmentName): string;
  /** An empty file whose existence is the fact, so that journal hooks need not fold to know it. */
  marker(
    name: 'briefing-owed' | 'briefing-shown' | 'pressure' | 'greeted' | 'own-worktree',
    subject: string,
  ): string;
}

type AttachmentName = 'manifest.json' | 'summary.json' | 'diff.json' | 'corrections.jsonl';

export function sessionFiles(store: Store, sessionId: string): SessionFiles {
  return sessionFilesByHash(store, store.hash(sessionId));
}

export function sessionFilesByHash(store: Store, sessionHash: string): SessionFiles {
  const directory = `${LAYOUT.sessions}/${sessionHash}`;
  const padded = (generation: number): string => String(generation).padStart(6, '0');
  return {
    directory,
    journal: `${directory}/journal.jsonl`,
    state: `${directory}/state.json`,
    wiring: `${directory}/wiring.jsonl`,
    notes: `${directory}/notes.jsonl`,
    server: `${directory}/server.jsonl`,
    turns: `${directory}/turns.jsonl`,
    transcript: `${directory}/transcript.json`,
    forgotten: `${LAYOUT.forgotten}/${sessionHash}`,
    heartbeat: `${LAYOUT.heartbeats}/${sessionHash}.jsonl`,
    capsules: `${directory}/capsules`,
    attachments: `${directory}/attachments`,
    capsule: (generation) => `${directory}/capsules/${padded(generation)}.json`,
    attachment: (generation, name) =>
      `${directory}/attachments/${padded(generation)}${name ? `/${name}` : ''}`,
    marker: (name, subject) => `${directory}/${name}-${store.hash(subject)}`,
  };
}

export function streamFile(store: Store, stream: string): string {
  return `${LAYOUT.streams}/${store.hash(stream)}.jsonl`;
}

/** Touched each time that a host fires one of its events. */
export function seenFile(adapterId: string, eventName: string): string {
  return `${LAYOUT.seen}/${adapterId}.${eventName}`;
}

/** Says that a host's next session in a worktree is being handed work. */
export function expectedSessionFile(store: Store, adapterId: string | null, worktree: string): string {
  return `handoff-${store.hash(`${adapterId} ${worktree}`)}`;
}

/** Names the session that `resume --start-session` last opened in a worktree. */
export function openedSessionFile(store: Store, worktree: string): string {
  return `opened-${store.hash(worktree)}.jsonl`;
}

/** Says that the user has been told of the present mistake in a worktree's settings. */
export function settingsNoticeFile(store: Store, worktree: string): string {
  return `settings-told-${store.hash(worktree)}`;
}
