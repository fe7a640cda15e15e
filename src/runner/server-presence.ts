import * as v from 'valibot';
import { isProcessRunning, processState } from '#base/processes';
import { LAYOUT } from '#base/store/layout';
import { readRecord, serialize } from '#base/store/records';
import type { Store } from '#base/store/store';
import type { GapCause } from '#session/gap';

/** Who started a server. Left out by one that shows itself in every turn, and so is never looked for. */
const PresenceSchema = v.object({
  adapter: v.optional(v.string()),
  host_pid: v.optional(v.number()),
  session_id: v.optional(v.string()),
});
export type Presence = v.InferOutput<typeof PresenceSchema>;

/** Less than a served hook's timeout, so that a server which let one time out is found stuck. */
const STUCK_AFTER_MS = 4500;
const FORGOTTEN_AFTER_MS = 24 * 60 * 60 * 1000;
const IDLE = new Date(0);

export function presenceFile(pid: number): string {
  return `${LAYOUT.servers}/${pid}`;
}

/**
 * The file's time is when the server took up the event in hand, or zero. An idle server writes nothing, so that it
 * wakes no editor's file watcher.
 */
export function showPresence(store: Store, presence: Presence, isBusy: boolean): void {
  const file = presenceFile(process.pid);
  if (!store.stat(file)) {
    for (const pid of serverPids(store)) {
      const age = Date.now() - (store.stat(presenceFile(pid))?.ctimeMs ?? 0);
      if (age > FORGOTTEN_AFTER_MS && !isProcessRunning(pid)) store.remove(presenceFile(pid));
    }
    store.claim(file, serialize(presence));
  }
  store.touch(file, isBusy ? new Date() : IDLE);
}

/** What is wrong with a server, if anything is. */
export function faultOf(store: Store, pid: number): GapCause | undefined {
  if (!isProcessRunning(pid)) return 'stopped';
  const busySince = store.stat(presenceFile(pid))?.mtimeMs || Date.now();
  const isSuspended = processState(pid) === 'T';
  return isSuspended || Date.now() - busySince > STUCK_AFTER_MS ? 'stuck' : undefined;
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
