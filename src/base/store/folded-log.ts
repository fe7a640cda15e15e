import * as v from 'valibot';
import { Count } from './fields.ts';
import { appendRecords, PIECE_BYTES, parseLines, readRecord, type Schema, serialize } from './records.ts';
import type { Store } from './store.ts';

interface Fold<State, Entry> {
  log: string;
  cache: string;
  /** Raise it in a release that folds differently. State that another version folded is rebuilt from the log. */
  version: number;
  entrySchema: Schema<Entry>;
  stateSchema: Schema<State>;
  initial(): State;
  /** Updates `state` in place. It may depend on nothing but its arguments, so that any split folds alike. */
  apply(state: State, entry: Entry): void;
}

interface Progress<State> {
  offset: number;
  /** A hash of the bytes just before `offset`, to notice a log that was cut short or replaced. */
  seam: string;
  damaged: number;
  newer: number;
  state: State;
}

const SEAM_BYTES = 128;
/** Parsed entries take several times the room of their lines, and an import adds a whole session at once. */
const BATCH_BYTES = 256 * 1024;
const WORTH_SAVING_BYTES = 4096;

/** An append-only log with its folded state, cached with an offset so that cost does not grow with the log. */
export class FoldedLog<State, Entry extends object> {
  private progress: Progress<State>;
  private savedOffset: number;
  private readonly cacheIsNewer: boolean;

  constructor(
    private readonly store: Store,
    private readonly fold: Fold<State, Entry>,
  ) {
    const schema = v.object({
      offset: Count,
      seam: v.string(),
      damaged: Count,
      newer: Count,
      state: fold.stateSchema,
    });
    const byVersion = v.lazy((input) =>
      v.is(v.object({ fold_version: v.literal(fold.version) }), input)
        ? schema
        : v.pipe(
            v.unknown(),
            v.transform(() => this.start()),
          ),
    );
    const cached = readRecord(store, fold.cache, byVersion as Schema<Progress<State>>);
    this.cacheIsNewer = cached.problem === 'newer';
    this.progress = cached.record ?? this.start();
    this.savedOffset = cached.problem === 'damaged' ? -1 : this.progress.offset;
    this.catchUp();
  }

  get state(): State {
    return this.progress.state;
  }

  /** How many lines could not be read. */
  get skipped(): { damaged: number; newer: number } {
    return { damaged: this.progress.damaged, newer: this.progress.newer };
  }

  /** Appends, then folds everything up to these entries, other writers' included. */
  append(...entries: Entry[]): void {
    appendRecords(this.store, this.fold.log, entries);
    this.catchUp();
  }

  /** The cache only saves time, so a store that cannot take it is no failure. */
  async save(): Promise<void> {
    if (this.cacheIsNewer || this.savedOffset === this.progress.offset) return;
    this.savedOffset = this.progress.offset;
    await this.store
      .write(this.fold.cache, serialize({ fold_version: this.fold.version, ...this.progress }), {
        durable: false,
      })
      .catch(() => undefined);
  }

  /** For a hook that has added a line or two, which are cheaper to fold again than the cache is to write. */
  async saveIfBehind(): Promise<void> {
    if (this.savedOffset < 0 || this.progress.offset - this.savedOffset > WORTH_SAVING_BYTES)
      await this.save();
  }

  /** Folds whatever has been appended since it last looked. */
  catchUp(): void {
    for (let length = PIECE_BYTES; length > 0; ) length = this.foldPiece(length);
  }

  /** Gives how much to read next, or 0 at the end of the log. */
  private foldPiece(length: number): number {
    const { progress, store, fold } = this;
    const seamLength = Math.min(SEAM_BYTES, progress.offset);
    const bytes = store.read(fold.log, { from: progress.offset - seamLength, length }) ?? Buffer.alloc(0);
    if (store.hash(bytes.subarray(0, seamLength)) !== progress.seam) {
      this.progress = this.start();
      this.savedOffset = -1;
      return length;
    }
    // A last line without its newline may still be on its way.
    const end = Math.max(seamLength, bytes.lastIndexOf('\n') + 1);
    for (let start = seamLength; start < end; ) {
      const next = bytes.indexOf('\n', Math.min(start + BATCH_BYTES, end - 1)) + 1;
      const lines = parseLines(bytes.toString('utf8', start, next), fold.entrySchema);
      for (const entry of lines.records) fold.apply(progress.state, entry);
      progress.damaged += lines.damaged;
      progress.newer += lines.newer;
      start = next;
    }
    progress.offset += end - seamLength;
    progress.seam = store.hash(bytes.subarray(Math.max(0, end - SEAM_BYTES), end));
    if (bytes.length < length) return 0;
    // A line may be longer than a piece.
    return end === seamLength ? 2 * length : PIECE_BYTES;
  }

  private start(): Progress<State> {
    return { offset: 0, seam: this.store.hash(''), damaged: 0, newer: 0, state: this.fold.initial() };
  }
}
