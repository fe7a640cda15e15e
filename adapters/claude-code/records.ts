import { type Fields, fields, identifier, list, text } from '../payload.ts';
import type { About, AsHook, Parser, TranscriptEvent } from '../transcripts/contract.ts';
import { eventsAt, type Place, remark, textsOf, timeOf, withdrawal } from '../transcripts/support.ts';
import { callEvents, failureOf, LOCAL, promptOf } from './record-events.ts';
import { TurnTree } from './turn-tree.ts';

/** Some files hold nothing else. */
const BOOKKEEPING = /^(?:summary|file-history-snapshot)$/;
/** What the host tells its model before and after a summary. */
const SUMMARY_FRAME =
  /^This session is being continued from .*\n+(?:Summary:\n)?|\n+(?:If you need specific details from before|(?:Please c|C)ontinue the conversation from where)[\s\S]*/g;
const TURN_ENDS = ['stop_hook_summary', 'turn_duration'];

export class RecordParser implements Parser {
  readonly about: About = {};
  private readonly turns: TurnTree;
  private readonly seen = new Set<string>();
  private readonly calls = new Map<unknown, Fields>();
  /** The agent's latest words. Older versions do not mark a reply, so only what follows tells. */
  private said: { place: Place; text: string; messageId: unknown } | undefined;
  private time: number | undefined;

  constructor(
    private readonly asHook: AsHook,
    memory: Fields,
  ) {
    this.turns = new TurnTree(memory);
  }

  take(record: Fields): TranscriptEvent[] {
    this.about.title = text(record.customTitle) ?? text(record.aiTitle) ?? this.about.title;
    if (record.type === 'queue-operation') return this.takenBack(record);
    this.about.version = identifier(record.version) ?? this.about.version;
    const uuid = identifier(record.uuid);
    if (!uuid) {
      this.about.sessionId ??= identifier(record.sessionId);
      if (BOOKKEEPING.test(text(record.type) ?? '')) this.about.isUnused ??= true;
    }
    if (!uuid || this.seen.has(uuid)) return [];
    // A fork repeats the messages that a compaction kept.
    if (record.message) this.seen.add(uuid);
    this.describe(record);
    const events = this.eventsOf(record, uuid);
    if (record.isSidechain !== true) this.turns.pass(uuid);
    return events;
  }

  finish(): TranscriptEvent[] {
    return [...this.reply(), ...withdrawal(this.time, this.turns.newlyAbandoned())];
  }

  memory(): Fields {
    return this.turns.memory();
  }

  private describe(record: Fields): void {
    const { about } = this;
    about.sessionId = identifier(record.sessionId) ?? about.sessionId;
    about.cwd ??= text(record.cwd);
    about.branch = record.gitBranch === 'HEAD' ? undefined : (text(record.gitBranch) ?? about.branch);
    const isLocal = record.isMeta === true || LOCAL.test(textsOf(fields(record.message).content)[0] ?? '');
    if (isLocal || record.type === 'system' || record.type === 'attachment') about.isUnused ??= true;
    else about.isUnused = false;
    this.time = timeOf(record.timestamp) ?? this.time;
    // `/branch` marks each record that it copies. With `--fork-session`, only replies name where they were made.
    const parent = identifier(fields(record.forkedFrom).sessionId) ?? identifier(record.requestSessionId);
    if (parent && parent !== about.sessionId && this.time) about.fork = { parent, time: this.time };
  }

  private place(record: Fields): Place {
    const isSubagent = record.isSidechain === true;
    return {
      time: this.time,
      cwd: text(record.cwd),
      turnId: this.turns.turnId ?? identifier(record.promptId),
      agentId: isSubagent ? (identifier(record.agentId) ?? 'subagent') : undefined,
    };
  }

  private eventsOf(record: Fields, uuid: string): TranscriptEvent[] {
    if (record.type === 'assistant') return this.fromAssistant(record);
    if (record.type === 'user') return this.fromUser(record, uuid);
    const attachment = fields(record.attachment);
    if (attachment.type === 'queued_command' && (attachment.commandMode ?? 'prompt') === 'prompt') {
      const prompt = promptOf(attachment, attachment.prompt, this.asHook);
      return prompt?.type === 'prompt' && prompt.text ? eventsAt(this.place(record), prompt) : [];
    }
    if (record.isSidechain === true) return [];
    if (record.subtype === 'compact_boundary') this.turns.branch(record.logicalParentUuid ?? undefined);
    if (record.subtype === 'local_command') this.turns.branch(record.parentUuid ?? undefined);
    return TURN_ENDS.some((subtype) => subtype === record.subtype) ? this.reply() : [];
  }

  private fromAssistant(record: Fields): TranscriptEvent[] {
    const message = fields(record.message);
    const place = this.place(record);
    const words = textsOf(message.content).join('\n');
    // The host may kill its hook for a failure before that has recorded anything.
    if (record.isApiErrorMessage === true)
      return [
        ...this.remark(),
        ...eventsAt({ ...place, unseen: true }, failureOf(record, words, this.asHook)),
      ];
    if (message.model === '<synthetic>') return [];
    if (!place.agentId) this.about.model = identifier(message.model) ?? this.about.model;
    const events = words && this.said?.messageId !== message.id ? this.remark() : [];
    if (words) {
      const whole = this.said ? `${this.said.text}\n${words}` : words;
      this.said = { place, text: whole, messageId: message.id };
    }
    const calls = list(message.content)
      .map(fields)
      .filter(({ type }) => type === 'tool_use');
    for (const call of calls) this.calls.set(call.id, call);
    return calls.length > 0 || message.stop_reason === 'tool_use' ? [...events, ...this.remark()] : events;
  }

  private fromUser(record: Fields, uuid: string): TranscriptEvent[] {
    const { content } = fields(record.message);
    const results = list(content)
      .map(fields)
      .filter(({ type }) => type === 'tool_result');
    const words = textsOf(content).join('\n');
    const place = this.place(record);
    if (words.startsWith('[Request interrupted by user') && results.length === 0)
      return [...this.remark(), ...eventsAt(place, { type: 'interrupt' })];
    if (results.length > 0) {
      const events = results.flatMap((result) => this.fromResult(result, record, place));
      // What the user typed when they allowed the call.
      const isFeedback = words && fields(record.permissionDecision).source === 'user_temporary';
      const feedback = isFeedback ? promptOf(record, content, this.asHook) : undefined;
      return [...events, ...eventsAt({ ...place, unseen: true }, feedback)];
    }
    if (record.isSidechain === true) return [];
    if (record.isCompactSummary === true)
      return [
        ...this.reply(),
        ...eventsAt(place, { type: 'compacted', summary: words.replace(SUMMARY_FRAME, '') }),
      ];
    const ended = this.reply();
    const prompt = promptOf(record, content, this.asHook);
    const turnId = identifier(record.turnPromptId) ?? identifier(record.promptId) ?? uuid;
    // A file that was written without links gives every record a null parent.
    const parent = record.parentUuid ?? (this.seen.size === 1 || record.turnPosition ? null : undefined);
    this.turns.branch(parent, prompt && turnId);
    return [...ended, ...eventsAt(this.place(record), prompt)];
  }

  private fromResult(result: Fields, record: Fields, place: Place): TranscriptEvent[] {
    const call = this.calls.get(result.tool_use_id);
    this.calls.delete(result.tool_use_id);
    return call ? eventsAt(place, ...callEvents(call, result, record, this.asHook)) : [];
  }

  private takenBack({ operation, content, timestamp }: Fields): TranscriptEvent[] {
    const { turnId } = this.turns;
    const prompt = operation === 'popAll' ? promptOf({}, content, this.asHook) : undefined;
    if (prompt?.type !== 'prompt' || !prompt.text || !turnId) return [];
    const place = { time: timeOf(timestamp), unseen: true };
    return eventsAt(place, { type: 'withdrawn', turnIds: [turnId], text: prompt.text });
  }

  private reply(): TranscriptEvent[] {
    const { said } = this;
    this.said = undefined;
    if (!said) return [];
    return said.place.agentId
      ? eventsAt({ ...said.place, agentId: undefined }, { type: 'subagent_report', text: said.text })
      : eventsAt(said.place, this.asHook({ hook_event_name: 'Stop', last_assistant_message: said.text }));
  }

  private remark(): TranscriptEvent[] {
    const { said } = this;
    this.said = undefined;
    return said && !said.place.agentId ? remark(said.place, said.text) : [];
  }
}
