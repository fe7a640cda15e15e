import type { EventDetail } from '../events.ts';
import { amount, type Fields, fields, identifier, integer, list, text } from '../payload.ts';
import type { About, AsHook, Parser, TranscriptEvent } from '../transcripts/contract.ts';
import {
  eventsAt,
  type Place,
  REMEMBERED_TURNS,
  remark,
  textsOf,
  timeOf,
  withdrawal,
  withReset,
} from '../transcripts/support.ts';
import { type Call, Calls } from './rollout-calls.ts';

/** What Codex puts before a summary, for the model that reads it. */
const SUMMARY_PREAMBLE = /^Another language model started to solve this problem.*\n/;

interface Turn {
  id: string;
  /** Of its first record. */
  ordinal: number;
  hasPrompt: boolean;
}

export class RolloutParser implements Parser {
  readonly about: About = {};
  private readonly calls: Calls;
  private readonly turns: Turn[];
  private readonly place: Place = { time: undefined };
  /** A subagent's file begins with a copy of its parent's history. */
  private firstOwnOrdinal = 0;
  private said: string | undefined;
  /** Proposed since the latest prompt. */
  private plan: string | undefined;
  private goalSetAt: number | undefined;
  /** When the fullest of the account's limits ends, in epoch seconds. */
  private resetsAt: number | undefined;

  constructor(
    private readonly asHook: AsHook,
    memory: Fields,
  ) {
    this.calls = new Calls(asHook);
    this.calls.hasItems = memory.hasItems === true;
    this.goalSetAt = amount(memory.goalSetAt);
    this.turns = list(memory.turns)
      .map(fields)
      .map(({ id, ordinal, hasPrompt }) => ({
        id: identifier(id) ?? '',
        ordinal: integer(ordinal) ?? 0,
        hasPrompt: hasPrompt === true,
      }));
    this.place.turnId = this.turns.at(-1)?.id;
    this.place.cwd = text(memory.cwd);
  }

  take(record: Fields): TranscriptEvent[] {
    const payload = fields(record.payload);
    const ordinal = integer(record.ordinal) ?? 0;
    if (ordinal < this.firstOwnOrdinal) return [];
    this.about.version ??= identifier(payload.cli_version);
    this.place.time = timeOf(record.timestamp) ?? this.place.time;
    switch (record.type) {
      case 'session_meta':
        return this.startFile(payload, ordinal);
      case 'turn_context':
        this.about.model = identifier(payload.model) ?? this.about.model;
        this.place.cwd = text(payload.cwd) ?? this.place.cwd;
        return [];
      case 'response_item':
        return this.fromCalls(this.calls.fromResponse(payload));
      case 'compacted': {
        const summary = text(payload.message)?.replace(SUMMARY_PREAMBLE, '');
        return this.events({ type: 'compacted', summary });
      }
      case 'event_msg':
        return this.fromMessage(payload, ordinal);
      default:
        return [];
    }
  }

  finish(): TranscriptEvent[] {
    return this.remark();
  }

  memory(): Fields | undefined {
    // The plan's text must not be stored here, so it is read again with its approval.
    if (this.plan) return undefined;
    const { calls, goalSetAt, place } = this;
    return {
      turns: this.turns.slice(-REMEMBERED_TURNS),
      hasItems: calls.hasItems,
      goalSetAt,
      cwd: place.cwd,
    };
  }

  private startFile(meta: Fields, ordinal: number): TranscriptEvent[] {
    const { about, place } = this;
    const sessionId = identifier(meta.id);
    // Older versions copy the parent's first record into a fork.
    if (!sessionId || (sessionId === about.fork?.parent && meta.history_base === undefined)) return [];
    const parent = identifier(meta.forked_from_id);
    if (parent && place.time && sessionId !== about.sessionId) about.fork = { parent, time: place.time };
    if (fields(meta.source).subagent) place.agentId = sessionId;
    place.cwd = text(meta.cwd);
    const branch = text(fields(meta.git).branch);
    Object.assign(about, { sessionId, cwd: place.cwd, branch, version: identifier(meta.cli_version) });
    this.firstOwnOrdinal = integer(meta.subagent_history_start_ordinal) ?? 0;
    this.calls.hasItems = meta.history_mode === 'paginated';
    if (!this.calls.hasItems) return [];
    // The file goes on from this point of the earlier ones, so their later turns are gone.
    const end = integer(fields(meta.history_base).end_ordinal_exclusive) ?? ordinal;
    return this.dropTurnsFrom(this.turns.findIndex((turn) => turn.ordinal >= end));
  }

  private dropTurnsFrom(index: number): TranscriptEvent[] {
    const dropped = index < 0 ? [] : this.turns.splice(index).map(({ id }) => id);
    this.place.turnId = this.turns.at(-1)?.id;
    this.said = undefined;
    return withdrawal(this.place.time, dropped);
  }

  private fromMessage(message: Fields, ordinal: number): TranscriptEvent[] {
    switch (message.type) {
      case 'task_started':
        this.startTurn(identifier(message.turn_id), ordinal);
        return [];
      case 'item_completed':
        return this.fromItem(fields(message.item), identifier(message.turn_id));
      case 'user_message':
        return this.prompt(text(message.message) ?? '');
      case 'agent_message':
        return this.say(text(message.message), message.phase);
      case 'task_complete':
        return this.endTurn(message);
      case 'error':
        return this.endTurn({ error: message });
      case 'turn_aborted':
        return [...this.remark(), ...this.events({ type: 'interrupt' })];
      case 'thread_rolled_back': {
        const first = this.turns
          .filter((turn) => turn.hasPrompt)
          .slice(-(integer(message.num_turns) || 1))[0];
        return this.dropTurnsFrom(first ? this.turns.indexOf(first) : -1);
      }
      case 'token_count': {
        const { primary, secondary } = fields(message.rate_limits);
        const isLonger = (amount(fields(secondary).used_percent) ?? 0) >= 100;
        this.resetsAt = amount(fields(isLonger ? secondary : primary).resets_at) ?? this.resetsAt;
        return [];
      }
      case 'thread_goal_updated':
        return this.goal(fields(message.goal));
      default:
        return [];
    }
  }

  private fromItem(item: Fields, turnId: string | undefined): TranscriptEvent[] {
    const words = textsOf(item.content).join('\n');
    if (item.type === 'UserMessage') return this.calls.hasItems ? this.prompt(words) : [];
    if (item.type === 'AgentMessage') return this.calls.hasItems ? this.say(words, item.phase) : [];
    if (item.type === 'Plan') {
      // Codex cuts the plan out of the reply that its Stop hook gets.
      this.plan = text(item.text);
      return this.plan ? eventsAt({ ...this.place, unseen: true }, { type: 'reply', text: this.plan }) : [];
    }
    return this.calls.hasItems ? this.fromCalls(this.calls.fromItem(item), turnId) : [];
  }

  private fromCalls(calls: Call[], turnId = this.place.turnId): TranscriptEvent[] {
    if (calls.length === 0) return [];
    const events = calls.flatMap(({ detail, cwd, unseen }) =>
      eventsAt({ ...this.place, turnId, cwd: cwd ?? this.place.cwd, unseen }, detail),
    );
    return [...this.remark(), ...events];
  }

  private startTurn(id: string | undefined, ordinal: number): void {
    this.place.turnId = id ?? `turn-${this.place.time}`;
    this.turns.push({ id: this.place.turnId, ordinal, hasPrompt: false });
  }

  private prompt(prompt: string): TranscriptEvent[] {
    if (this.place.agentId) return [];
    const turn = this.turns.at(-1);
    // The oldest versions mark neither the start of a turn nor its end.
    const isUnmarked = !turn || (turn.id.startsWith('turn-') && turn.hasPrompt);
    const ended = isUnmarked && this.said ? this.endTurn({}) : this.remark();
    if (isUnmarked) this.startTurn(undefined, 0);
    Object.assign(this.turns.at(-1) ?? {}, { hasPrompt: true });
    const detail = this.asHook({ hook_event_name: 'UserPromptSubmit', prompt });
    for (const decision of (detail?.type === 'prompt' && detail.decisions) || [])
      if (decision.type === 'plan') decision.text ??= this.plan;
    this.plan = undefined;
    return [...ended, ...this.events(detail)];
  }

  private say(words: string | undefined, phase: unknown): TranscriptEvent[] {
    const earlier = this.remark();
    this.said = words;
    return phase === 'commentary' ? [...earlier, ...this.remark()] : earlier;
  }

  private endTurn({ error, last_agent_message }: Fields): TranscriptEvent[] {
    if (error) {
      const failure = this.asHook({ hook_event_name: 'PostModelRequest', status: 'failed', error });
      const isLimit = failure?.type === 'failure' && failure.cause === 'usage_limit';
      return [...this.remark(), ...this.events(withReset(failure, isLimit ? this.resetsAt : undefined))];
    }
    const last_assistant_message = text(last_agent_message) ?? this.said;
    this.said = undefined;
    if (!last_assistant_message) return [];
    return this.place.agentId
      ? eventsAt({ time: this.place.time }, { type: 'subagent_report', text: last_assistant_message })
      : this.events(this.asHook({ hook_event_name: 'Stop', last_assistant_message }));
  }

  /** A goal is the user's request, though no prompt carries it. It is reported again whenever its counters change. */
  private goal({ objective, createdAt }: Fields): TranscriptEvent[] {
    const setAt = amount(createdAt) ?? 0;
    const goal = text(objective);
    if (!goal || setAt === this.goalSetAt) return [];
    this.goalSetAt = setAt;
    const place = { ...this.place, turnId: `goal-${setAt}`, unseen: true };
    return eventsAt(place, { type: 'prompt', text: goal });
  }

  private remark(): TranscriptEvent[] {
    const { said } = this;
    this.said = undefined;
    return this.place.agentId ? [] : remark(this.place, said);
  }

  private events(detail: EventDetail | undefined): TranscriptEvent[] {
    return eventsAt(this.place, detail);
  }
}
