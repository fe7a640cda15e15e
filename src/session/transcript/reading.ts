import type { Adapter } from '#adapters/adapter';
import type { Fields } from '#adapters/payload';
import type {
  About,
  AsHook,
  Earlier,
  Parser,
  Position,
  TranscriptEvent,
  TranscriptReader,
} from '#adapters/transcripts/contract';
import { jsonLines } from '#adapters/transcripts/lines';

export interface Transcript {
  adapter: Adapter;
  reader: TranscriptReader;
  file: string;
  /** Where the session was started, if its host's store says so. */
  cwd?: string;
}

/** Where a reading stopped, and what its parser needs to go on from there. */
export interface Bookmark extends Position {
  file: string;
  memory: Fields;
}

/** Called after each record, with the number of bytes that it took. False ends the reading there. */
export type Pace = (bytes: number) => boolean;

/** One pass over a session's files, which holds one record at a time. */
export class Reading {
  /** False once the pace has cut it short. */
  isWhole = true;
  private readonly parser: Parser;
  private place: Position & { file: string };
  private time: number | undefined;

  constructor(
    readonly transcript: Transcript,
    private readonly pace: Pace = () => true,
    private readonly from?: Bookmark,
  ) {
    this.parser = transcript.reader.parser(asHookOf(transcript.adapter), from?.memory ?? {});
    this.about.cwd ??= transcript.cwd;
    this.place = { file: from?.file ?? transcript.file, offset: from?.offset ?? 0 };
  }

  get about(): About {
    return this.parser.about;
  }

  /** Undefined if no later reading can start here. */
  bookmark(): Bookmark | undefined {
    const memory = this.parser.memory?.();
    return memory && { ...this.place, memory };
  }

  /** The session's history, then its own file. */
  *events(): Generator<TranscriptEvent> {
    const { reader, file } = this.transcript;
    const earlier = this.from?.file === file ? [] : (reader.history?.(file) ?? []);
    const first = Math.max(
      0,
      earlier.findIndex((each) => each.file === this.from?.file),
    );
    let parent: About['fork'];
    for (const each of earlier.slice(first)) {
      if (this.isWhole) yield* this.eventsIn(each.file, this.offsetIn(each.file), each.endsAt);
      parent = this.time === undefined ? undefined : { parent: each.sessionId, time: this.time };
    }
    if (this.isWhole) yield* this.eventsIn(file, this.offsetIn(file));
    if (parent?.parent !== this.about.sessionId) this.about.fork ??= parent;
    yield* this.finish();
  }

  /** Without the history, as for a subagent. */
  *ownEvents(): Generator<TranscriptEvent> {
    yield* this.eventsIn(this.transcript.file, 0);
    yield* this.finish();
  }

  /** Part of one file. Starting inside a line costs only that line. */
  *eventsIn(file: string, offset: number, endsAt?: Earlier['endsAt']): Generator<TranscriptEvent> {
    const position = { file, offset };
    this.place = position;
    let before = offset;
    for (const record of (this.transcript.reader.records ?? jsonLines)(file, position)) {
      if (endsAt?.(record)) return;
      for (const event of this.parser.take(record)) {
        this.time = event.time ?? this.time;
        yield event;
      }
      if (!this.pace(position.offset - before)) {
        this.isWhole = false;
        return;
      }
      before = position.offset;
    }
  }

  finish(): TranscriptEvent[] {
    return this.parser.finish();
  }

  private offsetIn(file: string): number {
    return this.from?.file === file ? this.from.offset : 0;
  }
}

/** A payload without a session is turned down, and hosts spell that field in three ways. */
const SOME_SESSION = { session_id: 'read', sessionId: 'read', sessionID: 'read' };

/** A transcript goes through the hooks' own parser, for those events and tools that hooks are wired to. */
function asHookOf(adapter: Adapter): AsHook {
  const wired = adapter.events.map(({ name, hook, matcher = '.*' }) => ({
    ...{ name, hook },
    tools: new RegExp(matcher.startsWith('^') ? matcher : `^(?:${matcher})$`),
  }));
  return (payload, eventName) => {
    const { hook = 'dialogue' } = wired.find(({ name }) => name === eventName) ?? {};
    // In Node 20, spreading both into one literal is about nine times slower.
    const event = adapter.parse(
      Object.assign({}, SOME_SESSION, payload),
      {},
      { hook, lacks: () => undefined },
    );
    const tool = event?.detail.type === 'tool' ? event.detail.tool : undefined;
    const isWired = wired.some(({ name, tools }) => name === event?.name && (!tool || tools.test(tool)));
    return isWired ? event?.detail : undefined;
  };
}
