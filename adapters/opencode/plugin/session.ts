import { type Fields, fields, list, text } from '../../payload.ts';
import type { EventName } from '../protocol.ts';
import type { Relay } from './relay.ts';

/** What the plugin remembers of one of the host's sessions. A subagent has a session of its own. */
export class Session {
  /** How it began, until harn has been told. */
  source: 'new' | 'clear' | 'resume' | 'fork' | undefined = 'resume';
  /** The id of the prompt that began the running turn. */
  turnID: string | undefined;
  /** The slash command that the next prompt comes from. */
  command: string | undefined;
  /** What the model has said that harn has not been told. */
  said: string | undefined;
  /** A call has failed or been refused, and no request has followed. */
  hasFailedCall = false;
  removedIDs: string[] = [];
  compaction: 'running' | 'ended' | undefined;
  modelID: string | undefined;
  usedTokens: number | undefined;
  /** A call that is interrupted is reported both as finished and as failed. */
  readonly reportedCalls = new Set<unknown>();
  /** Context that the host has not stored, and the message that it is shown with. */
  private unstored: { context: string; messageID?: string } | undefined;

  constructor(
    readonly id: string,
    private readonly relay: Relay,
    private readonly windows: Map<string | undefined, unknown>,
    readonly parent?: Session,
  ) {}

  get root(): Session {
    return this.parent?.root ?? this;
  }

  send(event: EventName, payload: Fields = {}, onContext?: (context: string) => void): void {
    const { modelID, usedTokens, turnID } = this;
    const who = { sessionID: this.root.id, ...(this.parent ? { subagentID: this.id } : { turnID }) };
    const usage = { usedTokens, windowTokens: this.windows.get(modelID) };
    this.usedTokens = undefined;
    this.relay.send(event, { ...who, modelID, ...usage, ...payload }, onContext);
  }

  sendCall(call: Fields): void {
    if (call.callID && this.reportedCalls.has(call.callID)) return;
    this.reportedCalls.add(call.callID);
    this.send('tool.execute.after', { ...call, remark: this.takeSaid() });
  }

  takeSaid(): string | undefined {
    const { said } = this;
    this.said = undefined;
    return said;
  }

  /** Replaces any earlier context, which is then out of date. */
  readonly hold = (context: string | undefined): void => {
    this.unstored = context === undefined ? undefined : { context };
  };

  /** Adds the held context to a prompt that the host is about to store. */
  storeIn(message: Fields, parts: unknown[]): void {
    if (!this.unstored || this.unstored.messageID) return;
    parts.push(contextPart(message, parts, this.unstored.context));
    this.unstored = undefined;
  }

  /** Adds the held context to one request, each time at the same place, so that the provider's cache still serves. */
  showIn(messages: Fields[]): void {
    if (!this.unstored) return;
    const { context, messageID } = this.unstored;
    const prompts = messages.filter(({ info }) => fields(info).role === 'user');
    const { info, parts } =
      prompts.find((each) => fields(each.info).id === messageID) ?? prompts.at(-1) ?? {};
    this.unstored.messageID = text(fields(info).id);
    const part = contextPart(fields(info), list(parts), context);
    if (!list(parts).some((other) => fields(other).text === context)) list(parts).push(part);
  }
}

/** `synthetic` hides it from the user. Parts are ordered by id, so ours extends the last. */
function contextPart({ id, sessionID }: Fields, parts: unknown[], context: string): Fields {
  const lastID = text(fields(parts.at(-1)).id) ?? `prt_${id}`;
  return { id: `${lastID}harn`, messageID: id, sessionID, type: 'text', text: context, synthetic: true };
}
