import type { EventDetail } from '../events.ts';
import { failureFrom } from '../failure.ts';
import { type Fields, fields, identifier, list, text } from '../payload.ts';
import type { About, AsHook, Parser, TranscriptEvent } from '../transcripts/contract.ts';
import { eventsAt, type Place, remark, textsOf, timeOf, withdrawal } from '../transcripts/support.ts';
import { ACKNOWLEDGEMENT } from './messages.ts';

const WORKSPACE = /^<session_context>[\s\S]{0,4000}?\*\*Workspace Directories:\*\*\n\s*- (.+)/;
/** What the host sends as the user. */
const MACHINE_TEXT =
  /^(?:<session_context>|This is the Gemini CLI\. |System: |I ran the following shell command:|Here is (?:the user's editor context|a summary of changes in the user's editor context))/;
const ENDED = ['success', 'error', 'cancelled'];
const REFUSED = /User denied execution|User did not allow/;

/** Reads a log of changes, in which a message is written again each time that it grows. */
export class ChatParser implements Parser {
  readonly about: About = {};
  private readonly place: Place = { time: undefined };
  /** For each message, how many turns came before its own. */
  private readonly turnsBefore = new Map<unknown, number>();
  private readonly turns: string[] = [];
  private readonly endedCalls = new Set<unknown>();
  /** Only the next record tells a prompt from a summary. */
  private held: Fields | undefined;
  private said: { id: string; text: string; place: Place } | undefined;
  private latest = { id: '', typed: '', sent: '' };
  /** After a summary the kept turns are written again, under new ids. */
  private isCopying = false;
  /** The prompt that the host took back because its first request failed. */
  private failed: string[] = [];
  private isSubagent = false;

  constructor(private readonly asHook: AsHook) {}

  take(record: Fields): TranscriptEvent[] {
    const { about, held } = this;
    about.sessionId ??= identifier(record.sessionId);
    if (text(record.projectHash)) about.isUnused ??= true;
    this.isSubagent ||= record.kind === 'subagent';
    // Its task is not the user's, and its parent has its report. Hooks take its calls for the main agent's.
    if (this.isSubagent) return list(record.toolCalls).flatMap((call) => this.fromCall(fields(call)));
    const words = textsOf(record.content).join('\n');
    this.held = undefined;
    if (held && record.type === 'gemini' && words === ACKNOWLEDGEMENT) {
      this.isCopying = true;
      return this.events({ type: 'compacted', summary: textsOf(held.content).join('\n') });
    }
    return [...(held ? this.prompt(held) : []), ...this.fromRecord(record, words)];
  }

  finish(): TranscriptEvent[] {
    return [...this.take({}), ...this.reply()];
  }

  private fromRecord(record: Fields, words: string): TranscriptEvent[] {
    if (record.$set || record.$patch) this.isCopying = false;
    if (record.$rewindTo) return this.rewind(record.$rewindTo);
    const id = identifier(record.id);
    if (!id) return [];
    this.about.cwd ??= WORKSPACE.exec(words)?.[1];
    const isScreenMessage = record.type === 'info' || record.type === 'warning';
    if (!isScreenMessage && !MACHINE_TEXT.test(words)) this.about.isUnused = false;
    const isNew = !this.turnsBefore.has(id);
    if (isNew) this.turnsBefore.set(id, this.isCopying ? this.copiedTurn(words) : this.turns.length);
    if (this.isCopying) return [];
    if (record.type === 'user' && words) {
      if (isNew) this.held = record;
      return [];
    }
    this.latest.id = id;
    this.place.time = timeOf(record.timestamp) ?? this.place.time;
    if (record.type === 'gemini') return this.fromModel(record, id, words);
    if (record.type === 'error' && /API Error|quota|\b429\b/i.test(words))
      return [...this.remark(), ...this.events(failureFrom(words))];
    return words === 'Request cancelled.' ? [...this.remark(), ...this.events({ type: 'interrupt' })] : [];
  }

  private copiedTurn(words: string): number {
    return this.turns.length - Number(words === this.latest.sent);
  }

  private prompt(record: Fields): TranscriptEvent[] {
    const id = identifier(record.id) ?? '';
    const sent = textsOf(record.content).join('\n');
    const typed = textsOf(record.displayContent).join('\n') || sent;
    const { latest } = this;
    // A hook's continuation is shown as the prompt before it.
    const isFromHook = typed === latest.typed && sent !== latest.sent && !sent.includes(typed);
    if (isFromHook || MACHINE_TEXT.test(typed)) return this.reply();
    const ended = [...this.reply(), ...withdrawal(this.place.time, this.failed)];
    this.failed = [];
    this.latest = { id, typed, sent };
    this.turns.push(id);
    Object.assign(this.place, { turnId: id, time: timeOf(record.timestamp) ?? this.place.time });
    const prompt = typed.replace(/\n<hook_context>[\s\S]*<\/hook_context>$/, '');
    return [...ended, ...this.events(this.asHook({ hook_event_name: 'BeforeAgent', prompt }))];
  }

  private fromModel(record: Fields, id: string, words: string): TranscriptEvent[] {
    this.about.model = identifier(record.model) ?? this.about.model;
    const calls = list(record.toolCalls).map(fields);
    const isSaid = this.endedCalls.has(id);
    const earlier = this.said?.id === id ? [] : this.remark();
    if (words && !isSaid) this.said = { id, text: words, place: { ...this.place } };
    if (calls.length === 0) return earlier;
    this.endedCalls.add(id);
    return [...earlier, ...this.remark(), ...calls.flatMap((call) => this.fromCall(call))];
  }

  private fromCall({ id, name, args, status, result, timestamp }: Fields): TranscriptEvent[] {
    if (!ENDED.includes(text(status) ?? '') || (id && this.endedCalls.has(id))) return [];
    this.endedCalls.add(id);
    this.place.time = timeOf(timestamp) ?? this.place.time;
    const { output, error } = fields(fields(fields(list(result)[0]).functionResponse).response);
    if (REFUSED.test(text(error) ?? '')) {
      const { command, file_path } = fields(args);
      const call = text(command) ?? [text(name), text(file_path)].filter(Boolean).join(' ');
      return this.events({
        type: 'actions',
        actions: [{ type: 'decisions', decisions: [{ type: 'refusal', call }] }],
      });
    }
    const tool_response = { llmContent: output ?? error, error: status !== 'success' };
    return this.events(
      this.asHook({ hook_event_name: 'AfterTool', tool_name: name, tool_input: args, tool_response }),
    );
  }

  private rewind(id: unknown): TranscriptEvent[] {
    const dropped = this.turns.splice(this.turnsBefore.get(id) ?? this.turns.length);
    // In one-shot mode the host itself takes back a prompt that the model never answered. It is still what was asked.
    if (id === this.latest.id && id === dropped[0]) {
      this.failed = dropped;
      return this.events(failureFrom(''));
    }
    const ended = this.reply();
    this.place.turnId = this.turns.at(-1);
    return [...ended, ...withdrawal(this.place.time, dropped)];
  }

  private reply(): TranscriptEvent[] {
    const { said } = this;
    this.said = undefined;
    return said
      ? eventsAt(said.place, this.asHook({ hook_event_name: 'AfterAgent', prompt_response: said.text }))
      : [];
  }

  private remark(): TranscriptEvent[] {
    const { said } = this;
    this.said = undefined;
    return said ? remark(said.place, said.text) : [];
  }

  private events(detail: EventDetail | undefined): TranscriptEvent[] {
    return eventsAt(this.place, detail);
  }
}
