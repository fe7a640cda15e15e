import * as v from 'valibot';
import { seenFile } from '#base/store/layout';
import { appendRecords, readLines } from '#base/store/records';
import type { GapCause } from '#session/gap';
import { appendToJournal } from '#session/journal/append';
import type { HookContext } from './context.ts';
import { faultOf, presenceFile, serversFor } from './server-presence.ts';

/** `expected` follows a prompt, until a server is `heard` or a command hook finds it `lost`. */
const ContactSchema = v.object({
  state: v.picklist(['idle', 'expected', 'heard', 'lost']),
  pid: v.optional(v.pipe(v.number(), v.integer(), v.minValue(1))),
});
type Contact = v.InferOutput<typeof ContactSchema>;

const TAIL_BYTES = 1024;

/** Touched when a session finds its server well, or at fault. `doctor` reports the latest. */
export function verdictFile(adapterId: string, verdict: GapCause | 'heard'): string {
  return seenFile(adapterId, `server-${verdict}`);
}

/** Run by the server, before it records an event. A subagent may have a server of its own. */
export async function noteServed(context: HookContext): Promise<void> {
  const { project, instance, adapter } = context;
  if (instance.agentId) return;
  const { state, pid } = lastContact(context);
  if (state === 'heard' && pid === process.pid) return;
  // A host restarts a server that dies, and drops the event that it died on.
  const hasDied = pid && project.store.stat(presenceFile(pid)) && faultOf(project.store, pid) === 'stopped';
  if (hasDied) await recordGap(context, 'stopped');
  setContact(context, { state: 'heard', pid: process.pid });
  project.store.touch(verdictFile(adapter.id, 'heard'));
}

/** Run by a command hook before it reacts, so that a checkpoint or briefing knows of a gap. */
export async function checkServer(context: HookContext, isWired: () => boolean): Promise<void> {
  const { detail } = context.event;
  const contact = lastContact(context);
  // A new host process starts a new server. A tool call that comes as a command shows that none is in use.
  const startsAfresh =
    detail.type === 'session_start'
      ? detail.source !== 'compact'
      : ['tool', 'model_response'].includes(detail.type);
  if (startsAfresh) return contact.state === 'idle' ? undefined : setContact(context, { state: 'idle' });
  if (contact.state === 'idle')
    return detail.type === 'prompt' && isWired() ? setContact(context, { state: 'expected' }) : undefined;
  // A host may close its servers before the session ends.
  if (contact.state === 'lost' || detail.type === 'session_end') return;
  // A second prompt can come before the first turn has sent anything.
  if (contact.state === 'expected' && !['reply', 'failure', 'compacting'].includes(detail.type)) return;
  const cause = contact.pid ? faultOf(context.project.store, contact.pid) : faultOfUnheard(context);
  if (!cause) return;
  await recordGap(context, cause);
  setContact(context, { state: 'lost' });
}

function faultOfUnheard({ project: { store }, adapter, event }: HookContext): GapCause | undefined {
  const host = { adapter: adapter.id, host_pid: event.hostPid, session_id: event.sessionId };
  const faults = serversFor(store, host).map((pid) => faultOf(store, pid));
  if (!faults.includes(undefined))
    return faults.includes('stuck') ? 'stuck' : event.hostPid && faults[0] ? 'stopped' : 'absent';
  store.touch(verdictFile(adapter.id, 'heard'));
  return undefined;
}

async function recordGap(
  { project, instance, adapter, explain }: HookContext,
  cause: GapCause,
): Promise<void> {
  explain(`tool calls may be missing: the MCP server is ${cause}`);
  await appendToJournal(project.store, { ...instance, agentId: undefined }, [{ type: 'gap', cause }]);
  project.store.touch(verdictFile(adapter.id, cause));
}

function lastContact({ project, files }: HookContext): Contact {
  return (
    readLines(project.store, files.server, ContactSchema, TAIL_BYTES).records.at(-1) ?? { state: 'idle' }
  );
}

function setContact({ project, files }: HookContext, contact: Contact): void {
  appendRecords(project.store, files.server, [contact]);
}
