import { streamFromFiles } from '#checkout/stream';
import { refreshHeartbeat } from '#session/heartbeat';
import { appendToJournal } from '#session/journal/append';
import { noteJournalBegun } from '#session/loss';
import { noteTurn } from '#session/turns';
import { noteDeparture } from '#session/whereabouts';
import type { HookContext } from './context.ts';

const TURN_EVENTS = ['prompt', 'reply', 'failure'];

/** Notes that the session was heard from, and where. Returns whether the model had failed before this event. */
export async function beat(
  { project, event, adapter, instance, files }: HookContext,
  parentPid: number | undefined,
): Promise<boolean> {
  const { worktree, store } = project;
  const { sessionId, agentId, detail } = event;
  const identity = {
    session_id: sessionId,
    adapter: adapter.id,
    worktree,
    model: agentId ? undefined : event.model,
  };
  const pid = event.hostPid ?? parentPid;
  // A session that starts again has a new process, which may be unknown.
  const isNewProcess = detail.type === 'session_start' && detail.source !== 'compact';
  const { before, after, changed } = refreshHeartbeat(
    store,
    {
      ...identity,
      stream: streamFromFiles(project),
      host_pid: pid && pid > 0 ? pid : isNewProcess ? null : undefined,
      stalled: agentId ? undefined : detail.type === 'failure' || detail.type === 'session_end',
    },
    // A subagent may have a worktree of its own, and a host that exits first goes back to where it started.
    { mayMove: !agentId && detail.type !== 'session_end' },
  );
  if (changed || !store.stat(files.journal)?.size) {
    await appendToJournal(store, { ...instance, agentId: undefined }, [
      { type: 'identity', ...identity, worktree: after.worktree },
    ]);
    noteJournalBegun(project, sessionId);
  }
  if (agentId && worktree !== after.worktree && store.claim(files.marker('own-worktree', agentId)))
    await appendToJournal(store, instance, [{ type: 'identity', ...identity }]);
  if (before?.stream && before.worktree !== after.worktree) noteDeparture(store, sessionId, before.stream);
  if (!agentId && TURN_EVENTS.includes(detail.type))
    noteTurn(store, files, { host_pid: after.host_pid ?? undefined, open: detail.type !== 'reply' });
  return before?.stalled ?? false;
}
