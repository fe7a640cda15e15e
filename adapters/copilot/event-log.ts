import type { EventDetail } from '../events.ts';
import { type Fields, fields, identifier, integer, list, text } from '../payload.ts';
import type { About, AsHook, Parser, TranscriptEvent } from '../transcripts/contract.ts';
import { eventsAt, type Place, remark, timeOf } from '../transcripts/support.ts';

/** Only this sentence names a fork's parent. */
const FORKED_FROM = /^Forked from [\s\S]*?\(?([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})/;

export class EventLogParser implements Parser {
  readonly about: About = {};
  private readonly place: Place = { time: undefined };
  private readonly calls = new Map<unknown, Fields>();
  /** What stop hooks have asked for. It comes back as a plain message from the user. */
  private readonly hookReasons = new Set<unknown>();

  constructor(private readonly asHook: AsHook) {}

  take(record: Fields): TranscriptEvent[] {
    const { about, place } = this;
    const data = fields(record.data);
    place.time = timeOf(record.timestamp) ?? place.time;
    place.agentId = identifier(record.agentId) ?? identifier(data.parentToolCallId);
    about.version ??= identifier(data.copilotVersion);
    about.isUnused = about.isUnused !== false && /^(?:session|hook|system)\./.test(text(record.type) ?? '');
    switch (record.type) {
      case 'session.start':
        about.sessionId = identifier(data.sessionId);
        return this.moveTo(fields(data.context));
      case 'session.resume':
        return this.moveTo(fields(data.context));
      case 'session.context_changed':
        return this.moveTo(data);
      case 'session.info': {
        const parent = data.infoType === 'fork' && FORKED_FROM.exec(text(data.message) ?? '')?.[1];
        if (parent && place.time) about.fork = { parent, time: place.time };
        return [];
      }
      case 'hook.end':
        this.hookReasons.add(fields(data.output).reason);
        return [];
      case 'user.message':
        return this.prompt(data, identifier(record.id));
      case 'assistant.message':
        return this.fromModel(data);
      case 'tool.execution_start':
        this.calls.set(data.toolCallId, data);
        return [];
      case 'tool.execution_complete':
        return this.fromCall(data);
      case 'session.compaction_complete':
        return data.success === true
          ? this.events({ type: 'compacted', summary: text(data.summaryContent) })
          : [];
      case 'session.error': {
        const message = [text(data.errorType), text(data.message)].join(' ');
        return this.events(this.asHook({ errorContext: 'model_call', error: { message } }, 'errorOccurred'));
      }
      case 'abort':
        return this.events({ type: 'interrupt' });
      default:
        return [];
    }
  }

  finish(): TranscriptEvent[] {
    return [];
  }

  private moveTo({ cwd, gitRoot, branch }: Fields): TranscriptEvent[] {
    const { about, place } = this;
    place.cwd = text(cwd) ?? place.cwd;
    about.cwd ??= place.cwd;
    about.root ??= text(gitRoot);
    about.branch = text(branch) ?? about.branch;
    return [];
  }

  private prompt(
    { content, delivery, source, isAutopilotContinuation }: Fields,
    id?: string,
  ): TranscriptEvent[] {
    const { place } = this;
    const isFromHook = delivery === 'queued' && this.hookReasons.delete(content);
    if (place.agentId || isFromHook || isAutopilotContinuation || (source ?? 'user') !== 'user') return [];
    if (delivery !== 'steering') place.turnId = id ?? `turn-${place.time}`;
    return this.events(this.asHook({ prompt: content }, 'userPromptSubmitted'));
  }

  private fromModel({ content, toolRequests, model }: Fields): TranscriptEvent[] {
    if (this.place.agentId) return [];
    this.about.model = identifier(model) ?? this.about.model;
    const words = text(content);
    if (list(toolRequests).length > 0) return remark(this.place, words);
    // The host's hook is not told the reply.
    return words ? this.events({ type: 'reply', text: words }) : [];
  }

  private fromCall({ toolCallId, success, result, error, shellExecution }: Fields): TranscriptEvent[] {
    const call = this.calls.get(toolCallId);
    this.calls.delete(toolCallId);
    if (!call) return [];
    const named = { toolName: call.toolName, toolArgs: call.arguments };
    const toolResult = { resultType: 'success', textResultForLlm: fields(result).content };
    const detail =
      success === true
        ? this.asHook({ ...named, toolResult }, 'postToolUse')
        : this.asHook({ ...named, error: fields(error).message ?? '' }, 'postToolUseFailure');
    if (detail?.type === 'tool' && detail.action?.type === 'command')
      detail.action.exitCode ??= integer(fields(shellExecution).exitCode);
    return this.events(detail);
  }

  private events(detail: EventDetail | undefined): TranscriptEvent[] {
    return eventsAt(this.place, detail);
  }
}
