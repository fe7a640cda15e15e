import * as v from 'valibot';
import { LAYOUT } from '#base/store/layout';
import { readRecord, serialize } from '#base/store/records';
import type { Store } from '#base/store/store';
import type { GapCause } from '#session/gap';
import { isHostRunning } from '#session/heartbeat';

/** Who started a server. Left out by one that shows itself in every turn, and so is never looked for. */
const PresenceSchema = v.object({
  adapter: v.optional(v.string()),
  host_pid: v.optional(v.number()),
  session_id: v.optional(v.string()),
});
export type Presence = v.InferOutput<typeof PresenceSchema>;

/** A running server touches `servers/<pid>` this often, and removes it when its host closes it. */
export const BEAT_MS = 1500;
/** Less than a served hook's timeout, so that a server which let one time out is found stuck. */
const STUCK_AFTER_MS = 4500;
const FORGOTTEN_AFTER_MS = 24 * 60 * 60 * 1000;

export function presenceFile(pid: number): string {
  return `${LAYOUT.servers}/${pid}`;
}

export function showPresence(store: Store, presence: Presence): void {
  const file = presenceFile(process.pid);
  if (store.stat(file)) {
    store.touch(file);
    return;
  }
  for (const other of serverPids(store).map(presenceFile))
    if (silenceOf(store, other) > FORGOTTEN_AFTER_MS) store.remove(other);
  store.claim(file, serialize(presence));
}

/** What is wrong with a server, if anything is. */
export function faultOf(store: Store, pid: number): GapCause | undefined {
  if (!isHostRunning({ host_pid: pid })) return 'stopped';
  return silenceOf(store, presenceFile(pid)) > STUCK_AFTER_MS ? 'stuck' : undefined;
}

/** The servers that may be waiting for a session's first tool call. */
export function serversFor(store: Store, { adapter, host_pid, session_id }: Presence): number[] {
  return serverPids(store).filter((pid) => {
    const { record } = readRecord(store, presenceFile(pid), PresenceSchema);
    const isSameHost = !host_pid || record?.host_pid === host_pid || record?.session_id === session_id;
    return record?.adapter === adapter && isSameHost;
  });
}

function serverPids(store: Store): number[] {
  return store
    .list(LAYOUT.servers)
    .filter((name) => /^[1-9]\d{0,8}$/.test(name))
    .map(Number);
}

function silenceOf(store: Store, file: string): number {
  return Date.now() - (store.stat(file)?.mtimeMs ?? Date.now());
}
