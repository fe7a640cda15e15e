import * as v from 'valibot';
import type { Store } from './store.ts';

const SCHEMA_VERSION = 1;
/** How much of a log is read at a time. */
export const PIECE_BYTES = 64 * 1024;
export const UPGRADE_ADVICE = 'was written by a newer harn. Upgrade harn to read it.';

export type Schema<T> = v.GenericSchema<unknown, T>;
export type RecordProblem = 'missing' | 'damaged' | 'newer';
/** The complaint about an entry of a type that a later release added. Such a line is skipped and kept. */
export const UNKNOWN_TYPE = 'unknown type';
export type Loaded<T> =
  | { record: T; problem?: undefined; isUnknownType?: undefined }
  | { record?: undefined; problem: RecordProblem; isUnknownType?: true };

export interface Lines<T> {
  records: T[];
  damaged: number;
  newer: number;
}

export function serialize(record: object): string {
  return JSON.stringify({ schema_version: SCHEMA_VERSION, ...record });
}

export function parseRecord<T>(text: string, schema: Schema<T>): Loaded<T> {
  let value: unknown;
  try {
    value = JSON.parse(text.trimStart());
  } catch {
    return { problem: 'damaged' };
  }
  const version = value && typeof value === 'object' && 'schema_version' in value && value.schema_version;
  if (typeof version === 'number' && version > SCHEMA_VERSION) return { problem: 'newer' };
  if (version !== SCHEMA_VERSION) return { problem: 'damaged' };
  const result = v.safeParse(schema, value, { abortEarly: true });
  if (result.success) return { record: result.output };
  return result.issues[0].message === UNKNOWN_TYPE
    ? { problem: 'newer', isUnknownType: true }
    : { problem: 'damaged' };
}

export function readRecord<T>(store: Store, name: string, schema: Schema<T>, maxBytes?: number): Loaded<T> {
  const bytes = store.read(name, { maxBytes });
  if (bytes) return parseRecord(bytes.toString(), schema);
  return { problem: store.stat(name) ? 'damaged' : 'missing' };
}

/** Appends records in one write. The leading newline ends any line that a killed writer left torn. */
export function appendRecords(
  store: Store,
  name: string,
  records: object[],
): { before: number; after: number } {
  const text = `\n${records.map(serialize).join('\n')}\n`;
  const before = store.append(name, text);
  return { before, after: before + Buffer.byteLength(text) };
}

export function parseLines<T>(text: string, schema: Schema<T>): Lines<T> {
  const lines: Lines<T> = { records: [], damaged: 0, newer: 0 };
  for (const line of text.split('\n')) {
    if (line === '') continue;
    const { record, problem, isUnknownType } = parseRecord(line, schema);
    if (problem === undefined) lines.records.push(record);
    else if (!isUnknownType) lines[problem === 'newer' ? 'newer' : 'damaged']++;
  }
  return lines;
}

/** Reads a log of records, or only the whole lines in its last `tailBytes`. */
export function readLines<T>(store: Store, name: string, schema: Schema<T>, tailBytes?: number): Lines<T> {
  const bytes = store.read(name, { from: tailBytes && -tailBytes }) ?? Buffer.alloc(0);
  const start = bytes.length === tailBytes ? bytes.indexOf('\n') + 1 : 0;
  return parseLines(bytes.toString('utf8', start), schema);
}

/** Reads a log piece by piece, so that memory does not grow with it. `skipped` counts as it goes. */
export function* streamLines<T>(
  store: Store,
  name: string,
  schema: Schema<T>,
  skipped = { lines: 0 },
): Generator<T> {
  let [from, length] = [0, PIECE_BYTES];
  for (let bytes = store.read(name, { length }); bytes?.length; bytes = store.read(name, { from, length })) {
    const end = bytes.length < length ? bytes.length : bytes.lastIndexOf('\n') + 1;
    // A line may be longer than a piece.
    length = end === 0 ? 2 * length : PIECE_BYTES;
    from += end;
    const { records, damaged, newer } = parseLines(bytes.toString('utf8', 0, end), schema);
    skipped.lines += damaged + newer;
    yield* records;
  }
}
