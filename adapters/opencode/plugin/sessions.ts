import { amount, type Fields, fields, text } from '../../payload.ts';
import type { Relay } from './relay.ts';
import { Session } from './session.ts';

/** The sessions that this process has met, kept up to date from the host's stream of events. */
export class Sessions {
  /** The size of each model's context window. */
  readonly windows = new Map<string | undefined, unknown>();
  private readonly byID = new Map<string, Session>();

  constructor(private readonly relay: Relay) {}

  /** A session that is not known here was made by an earlier process. */
  get(id: unknown, parentID?: unknown): Session {
    const key = text(id) ?? '';
    const parent = text(parentID) ? this.get(parentID) : undefined;
    const session = this.byID.get(key) ?? new Session(key, this.relay, this.windows, parent);
    this.byID.set(key, session);
    return session;
  }

  /** The sessions, other than subagents', whose start harn has been told of. */
  started(): Session[] {
    return [...this.byID.values()].filter(({ parent, source }) => !parent && !source);
  }

  follow(type: unknown, properties: Fields): void {
    const info = fields(properties.info);
    if (type === 'session.created') this.created(info);
    const session = this.byID.get(text(properties.sessionID) ?? '');
    if (type === 'message.removed')
      this.get(properties.sessionID).removedIDs.push(text(properties.messageID) ?? '');
    if (!session) return;
    if (type === 'message.updated') countTokens(session, info);
    if (type === 'message.part.updated') reportFailedCall(session, fields(properties.part));
    if (type === 'session.status') reportRetry(session, fields(properties.status));
    if (type === 'session.error') reportError(session, fields(properties.error));
    if (type === 'session.compacted') reportCompacted(session);
    if (type === 'session.idle') reportIdle(session);
  }

  private created({ id, parentID, title }: Fields): void {
    // There is no /clear: the user leaves one session for a new one in the same process.
    const source = this.started().length > 0 ? 'clear' : 'new';
    this.get(id, parentID).source = /\(fork #\d+\)$/.test(text(title) ?? '') ? 'fork' : source;
  }
}

function countTokens(session: Session, { role, summary, tokens, modelID }: Fields): void {
  if (role !== 'assistant' || summary) return;
  session.modelID = text(modelID);
  session.usedTokens = amount(fields(tokens).total) || session.usedTokens;
}

/** The host calls no hook after a tool that fails or that the user refuses. */
function reportFailedCall(session: Session, { type, tool, callID, state }: Fields): void {
  const { status, input, error } = fields(state);
  if (type !== 'tool' || status !== 'error') return;
  session.hasFailedCall = true;
  session.sendCall({ tool, callID, args: input, error });
}

/** At a usage limit the host may wait for hours to try again, and reports no error meanwhile. */
function reportRetry(session: Session, { type, attempt, message, next }: Fields): void {
  if (type === 'retry' && (attempt === 1 || (amount(next) ?? 0) > Date.now() + 60_000))
    session.send('session.error', { error: { data: { message } }, retryAt: next });
}

function reportError(session: Session, { name, data }: Fields): void {
  const { message, statusCode } = fields(data);
  session.send('session.error', {
    error: { name, data: { message, statusCode } },
    remark: session.takeSaid(),
  });
  // The host goes on from an overflow by compacting.
  if (name === 'ContextOverflowError' && !session.compaction) return;
  session.turnID = undefined;
}

function reportCompacted(session: Session): void {
  session.compaction = 'ended';
  session.usedTokens = undefined;
  session.hold(undefined);
  session.send('session.compacted', { text: session.takeSaid() });
}

function reportIdle(session: Session): void {
  const said = session.takeSaid();
  if (session.turnID) session.send('session.idle', { text: said, hasFailedCall: session.hasFailedCall });
  session.turnID = undefined;
  if (session.compaction === 'running') session.compaction = undefined;
}
