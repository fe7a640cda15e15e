import { type Fields, fields, identifier, list, text } from '../payload.ts';
import type { About, AsHook, Parser, TranscriptEvent } from '../transcripts/contract.ts';
import { eventsAt, type Place, remark, timeOf, withdrawal } from '../transcripts/support.ts';

export const SESSION_ID = /^ses_\w+$/;

/** Reads the session's `info`, and then its messages, as `opencode export` prints them. */
export class ExportParser implements Parser {
  readonly about: About = {};
  private readonly place: Place = { time: undefined };
  /** The first message that was undone. The host deletes it and all later ones only at the next prompt. */
  private firstUndone: unknown;
  private isUndone = false;

  constructor(private readonly asHook: AsHook) {}

  take(record: Fields): TranscriptEvent[] {
    const { about, place } = this;
    if (!about.sessionId && text(record.id) && !record.parts) {
      const { id, directory, version, revert, parentID } = record;
      Object.assign(about, { sessionId: identifier(id), cwd: text(directory), version: identifier(version) });
      about.isUnused ??= true;
      if (parentID) place.agentId = about.sessionId;
      this.firstUndone = identifier(fields(revert).messageID);
      return [];
    }
    const info = fields(record.info);
    const parts = list(record.parts).map(fields);
    // A subagent's task is not the user's, and its parent has its report.
    if (place.agentId) return parts.flatMap((part) => (part.type === 'tool' ? this.fromCall(part) : []));
    about.isUnused = false;
    this.isUndone ||= this.firstUndone !== undefined && info.id === this.firstUndone;
    place.time = timeOf(fields(info.time).created) ?? place.time;
    if (info.role === 'user') return this.fromUser(info, parts);
    return info.role === 'assistant' ? this.fromModel(info, parts) : [];
  }

  finish(): TranscriptEvent[] {
    return [];
  }

  private fromUser(info: Fields, parts: Fields[]): TranscriptEvent[] {
    const { place } = this;
    // Nothing says whether `opencode run` sent it, but only that puts a whole prompt in quotes.
    const prompt = this.asHook({ event: 'chat.message', parts, isOneShot: true });
    if (prompt?.type !== 'prompt' || !prompt.text) return [];
    place.turnId = identifier(info.id) ?? `turn-${place.time}`;
    return [...eventsAt(place, prompt), ...withdrawal(place.time, this.isUndone ? [place.turnId] : [])];
  }

  private fromModel(info: Fields, parts: Fields[]): TranscriptEvent[] {
    const { about, place } = this;
    const { cwd, root } = fields(info.path);
    place.cwd = text(cwd) ?? place.cwd;
    // Outside Git the host gives the top of the file system.
    if (root !== '/') about.root ??= text(root);
    about.model = identifier(info.modelID) ?? about.model;
    const words = parts
      .flatMap((part) => (part.type === 'text' && !part.synthetic && text(part.text)) || [])
      .join('\n');
    if (info.summary === true && !info.error) return eventsAt(place, { type: 'compacted', summary: words });
    const calls = parts.filter(({ type }) => type === 'tool');
    const isReply =
      calls.length === 0 && !info.error && text(info.finish) !== undefined && info.finish !== 'tool-calls';
    const events = [
      ...(isReply ? [] : remark(place, words)),
      ...calls.flatMap((call) => this.fromCall(call)),
    ];
    place.time = timeOf(fields(info.time).completed) ?? place.time;
    if (isReply) return eventsAt(place, this.asHook({ event: 'session.idle', text: words }));
    const failure = info.error ? this.asHook({ event: 'session.error', error: info.error }) : undefined;
    return [...events, ...eventsAt(place, failure)];
  }

  private fromCall({ tool, state }: Fields): TranscriptEvent[] {
    const { status, input, output, metadata, error, time } = fields(state);
    const subagent = tool === 'task' && text(fields(metadata).sessionId);
    if (subagent && SESSION_ID.test(subagent) && fields(input).subagent_type !== 'explore' && !this.isUndone)
      this.about.subagents = (this.about.subagents ?? new Set()).add(subagent);
    if (status !== 'completed' && status !== 'error') return [];
    this.place.time = timeOf(fields(time).end) ?? this.place.time;
    const call = { event: 'tool.execute.after', tool, args: input, result: { output, metadata } };
    return eventsAt(
      this.place,
      this.asHook({ ...call, error: status === 'error' ? (text(error) ?? status) : undefined }),
    );
  }
}
