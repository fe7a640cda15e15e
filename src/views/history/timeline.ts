import { HarnError } from '#base/errors';
import type { Project } from '#base/project/project';
import { clip } from '#base/text/clip';
import { isTracked } from '#checkout/tracked';
import type { Instance } from '#session/instance';
import type { Entry, Reason } from '#session/journal/entries';
import { applyEntry } from '#session/journal/fold';
import { type InstanceState, initialSessionState, instanceState } from '#session/journal/state';
import { followTurns, initialTurnOrder, SCHEDULED_LENGTH } from '#session/journal/turn-order';
import type { Usage } from '#session/work';
import { folderOf, readJournal } from './sessions.ts';

const MAX_TEXT_BYTES = 300;
/** Held beyond the limit, so that a compaction's start is still there to be taken out at its end. */
const SPARE_EVENTS = 50;
const REQUESTS_HELD = 3;

export type TimelineEvent = { at: string } & (
  | {
      type: 'turn';
      turn: number;
      /** The start of the prompt; null if prompts are not recorded. */
      text: string | null;
      tool_calls: number;
      /** The last reading before the next turn, if there was one. */
      usage: Usage | null;
    }
  | { type: 'checkpoint'; generation: number; reason: Reason; capsule_id: string; text: string | null }
  /** Not `finished`: the host said that it began, but not that it ended. */
  | { type: 'compaction'; finished: boolean }
  | { type: 'failure'; of: 'command' | 'model' | 'checkpoint'; text: string }
  | { type: 'inherited'; capsule_id: string }
  | { type: 'end' }
);

export interface Timeline {
  session_id: string | null;
  /** Null for the main agent. */
  agent_id: string | null;
  adapter: string | null;
  totals: { turns: number; checkpoints: number; compactions: number; failures: number };
  /** Every reading of the context's size, oldest first. */
  usage: Usage[];
  /** Oldest first. */
  events: TimelineEvent[];
  /** How many earlier events were past the limit. */
  omitted: number;
  unreadable_lines: number;
}

/** What happened in a session, from its whole journal. Totals and usage cover all of it, whatever the limit. */
export async function sessionTimeline(
  project: Project,
  instance: Instance,
  limit: number,
): Promise<Timeline> {
  const { files, sessionId, agentId } = folderOf(project.store, instance);
  if (await isTracked(project, [files.directory])) {
    throw new HarnError(
      'tracked_session',
      "Git tracks this session's folder, so it came with the repository and is not shown. Name another with --session.",
    );
  }
  const skipped = { lines: 0 };
  const shorten = (text: string): string => clip(project.privacy.redact(text), MAX_TEXT_BYTES);
  const session = initialSessionState();
  const events: TimelineEvent[] = [];
  const usage: Usage[] = [];
  const counts = { turn: 0, checkpoint: 0, compaction: 0, failure: 0, inherited: 0, end: 0 };
  let turn: Extract<TimelineEvent, { type: 'turn' }> | undefined;
  const order = initialTurnOrder();
  for (const entry of readJournal(project.store, files, skipped)) {
    // The fold numbers the turns as briefings do, and joins token counts with their window.
    applyEntry(session, lightened(entry));
    const state = instanceState(session, entry.agent);
    // Left to grow, the requests would be weighed again and again for a briefing that nobody reads.
    state.requests = state.requests.slice(-REQUESTS_HELD);
    if (entry.agent !== agentId) continue;
    const { is, blocked } = followTurns(order, entry);
    if (blocked && turn && events.includes(turn)) {
      events.splice(events.indexOf(turn), 1);
      counts.turn--;
    }
    if (is === 'wake_up') continue;
    if (turn && 'tool' in entry) turn.tool_calls++;
    if (
      entry.type === 'usage' &&
      state.usage &&
      (entry.usage.used_tokens ?? entry.usage.used_percent) !== undefined
    ) {
      usage.push(state.usage);
      if (turn) turn.usage = state.usage;
    }
    // A compaction is listed where it ended, which is after its checkpoint.
    if (entry.type === 'compacted' && dropBegunCompaction(events)) counts.compaction--;
    for (const event of eventsOf(entry, state)) {
      events.push(event);
      counts[event.type]++;
      if (event.type === 'turn') turn = event;
    }
    if (events.length > 2 * (limit + SPARE_EVENTS)) events.splice(0, limit + SPARE_EVENTS);
  }
  const shown = events.slice(Math.max(0, events.length - limit));
  return {
    session_id: sessionId ?? session.identity?.session_id ?? null,
    agent_id: agentId ?? null,
    adapter: session.identity?.adapter ?? null,
    totals: {
      turns: counts.turn,
      checkpoints: counts.checkpoint,
      compactions: counts.compaction,
      failures: counts.failure,
    },
    usage,
    events: shown.map((event) =>
      'text' in event && event.text ? { ...event, text: shorten(event.text) } : event,
    ),
    omitted: Object.values(counts).reduce((sum, count) => sum + count) - shown.length,
    unreadable_lines: skipped.lines,
  };
}

/** An entry with no more than the order of turns depends on, which is much cheaper to fold. */
function lightened(entry: Entry): Entry {
  const { at, agent, turn } = entry;
  if (entry.type === 'edit' || entry.type === 'command')
    return { type: 'tool', at, agent, turn, tool: entry.tool };
  return entry.type === 'prompt'
    ? { ...entry, text: entry.text?.slice(0, SCHEDULED_LENGTH), pasted: undefined }
    : entry;
}

function dropBegunCompaction(events: TimelineEvent[]): boolean {
  const index = events.findLastIndex(({ type }) => type === 'compaction' || type === 'turn');
  const last = events[index];
  return last?.type === 'compaction' && !last.finished && events.splice(index, 1).length > 0;
}

function eventsOf(entry: Entry, state: InstanceState): TimelineEvent[] {
  const { at } = entry;
  switch (entry.type) {
    case 'prompt': {
      const text = entry.text ?? null;
      return [{ type: 'turn', at, turn: state.turns, text, tool_calls: 0, usage: null }];
    }
    case 'checkpoint': {
      const { generation, reason, capsule_id, written } = entry;
      const text = written?.message || null;
      return [{ type: 'checkpoint', at, generation, reason, capsule_id, text }];
    }
    case 'compacting':
    case 'compacted':
      return [{ type: 'compaction', at, finished: entry.type === 'compacted' }];
    case 'command':
      return entry.evidence
        .filter(({ outcome }) => outcome === 'failed')
        .map(({ command }) => ({ type: 'failure', at, of: 'command', text: command }));
    case 'failure':
      return [{ type: 'failure', at, of: 'model', text: entry.cause }];
    case 'capture_failed':
      return [{ type: 'failure', at, of: 'checkpoint', text: entry.problem }];
    case 'inherited':
      return [{ type: 'inherited', at, capsule_id: entry.capsule_id }];
    case 'session_end':
      return [{ type: 'end', at }];
    default:
      return [];
  }
}
