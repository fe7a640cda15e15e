import { existsSync } from 'node:fs';
import * as v from 'valibot';
import { isProcessRunning } from '#base/processes';
import type { Project } from '#base/project/project';
import { LAYOUT, sessionFiles } from '#base/store/layout';
import { appendRecords, readLines } from '#base/store/records';
import type { Store } from '#base/store/store';
import { MINUTE_MS } from '#base/text/format';
import { instancesInEnvironment } from './instance.ts';

const BeatSchema = v.object({
  session_id: v.string(),
  adapter: v.string(),
  worktree: v.string(),
  stream: v.optional(v.string()),
  model: v.optional(v.string()),
  host_pid: v.nullish(v.pipe(v.number(), v.integer(), v.minValue(1))),
  /** The model failed or the session is ending, and nothing has happened since. */
  stalled: v.boolean(),
});

type Beat = v.InferOutput<typeof BeatSchema>;
export type Heartbeat = Beat & { heardAt: number };

const TAIL_BYTES = 8192;
const MAX_LISTED = 100;

/**
 * The file's time is the beat and its last line the facts, so the usual refresh writes nothing.
 * An undefined field keeps its value, and without `mayMove` so do the worktree and the stream.
 */
export function refreshHeartbeat(
  store: Store,
  update: Omit<Beat, 'stalled'> & { stalled: boolean | undefined },
  { mayMove = true } = {},
): { before: Beat | undefined; after: Beat; changed: boolean } {
  const name = sessionFiles(store, update.session_id).heartbeat;
  const { records, newer } = readLines(store, name, BeatSchema, TAIL_BYTES);
  const known = records.at(-1);
  const given = Object.entries(update).filter(([, value]) => value !== undefined);
  const place = known && !mayMove && { worktree: known.worktree, stream: known.stream };
  const beat = { stalled: false, ...known, ...Object.fromEntries(given), ...place } as Beat;
  const changed = JSON.stringify(beat) !== JSON.stringify({ stalled: false, ...known });
  if (changed && newer === 0) appendRecords(store, name, [beat]);
  else store.touch(name);
  return { before: known, after: beat, changed };
}

export function readHeartbeat(store: Store, sessionId: string): Heartbeat | undefined {
  return readHeartbeatFile(store, sessionFiles(store, sessionId).heartbeat);
}

/** Sessions that have not said goodbye, most recently heard first. */
export function listHeartbeats(store: Store): Heartbeat[] {
  return store
    .list(LAYOUT.heartbeats)
    .map((file) => `${LAYOUT.heartbeats}/${file}`)
    .map((name) => ({ name, heardAt: store.stat(name)?.mtimeMs ?? 0 }))
    .sort((a, b) => b.heardAt - a.heardAt)
    .slice(0, MAX_LISTED)
    .flatMap(({ name }) => readHeartbeatFile(store, name) ?? []);
}

export function removeHeartbeat(store: Store, sessionId: string): void {
  store.remove(sessionFiles(store, sessionId).heartbeat);
}

/** Heard from lately, and its host not known to be gone. */
export function isLive({ settings, store }: Project, heartbeat: Heartbeat): boolean {
  const isRecent = Date.now() - heartbeat.heardAt < settings.sessions.live_minutes * MINUTE_MS;
  // With no process to go by, a folder that has moved or gone is the only sign.
  return isRecent && ((isHostRunning(heartbeat) ?? existsSync(heartbeat.worktree)) || !canSeeHosts(store));
}

export function isAtWork(project: Project, heartbeat: Heartbeat | undefined): boolean {
  return heartbeat !== undefined && !heartbeat.stalled && isLive(project, heartbeat);
}

/** Undefined if the host's process id was never learnt. */
export function isHostRunning({ host_pid }: Pick<Heartbeat, 'host_pid'>): boolean | undefined {
  return host_pid ? isProcessRunning(host_pid) : undefined;
}

/** An agent's sandbox may hide all other processes. Then even the caller's own host looks gone. */
function canSeeHosts(store: Store): boolean {
  return instancesInEnvironment().every(({ sessionId }) => {
    const own = readHeartbeat(store, sessionId);
    return !own || isHostRunning(own) !== false;
  });
}

function readHeartbeatFile(store: Store, name: string): Heartbeat | undefined {
  const beat = readLines(store, name, BeatSchema, TAIL_BYTES).records.at(-1);
  const heardAt = store.stat(name)?.mtimeMs;
  return beat && heardAt !== undefined ? { ...beat, heardAt } : undefined;
}
