import { closeSync, constants, openSync, readSync } from 'node:fs';
import { regularFileSize } from '#base/store/files';
import { type Fields, parseFields } from '../payload.ts';
import type { Position } from './contract.ts';
import { shortenStrings } from './shorten.ts';

const FIRST_CHUNK_BYTES = 16 * 1024;
const CHUNK_BYTES = 256 * 1024;
/** A longer record is skipped, since each is held whole. */
const MAX_RECORD_BYTES = 64 * 1024 * 1024;
const NEWLINE = 0x0a;

/** A file's bytes from an offset on. Each chunk holds only until the next is asked for. */
export function* chunksOf(file: string, from: number, firstBytes = FIRST_CHUNK_BYTES): Generator<Buffer> {
  const descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    regularFileSize(descriptor, file);
    // Listing sessions reads only the start of each file.
    let buffer = Buffer.allocUnsafe(firstBytes);
    for (let offset = from; ; ) {
      const length = readSync(descriptor, buffer, 0, buffer.length, offset);
      if (length === 0) return;
      yield buffer.subarray(0, length);
      offset += length;
      if (buffer.length < CHUNK_BYTES) buffer = Buffer.allocUnsafe(buffer.length * 2);
    }
  } finally {
    closeSync(descriptor);
  }
}

/** Joins the pieces of a record in one buffer, which is used again for the next. */
export class RecordBuffer {
  private buffer = Buffer.alloc(0);
  private length = 0;

  add(piece: Buffer): void {
    const length = this.length + piece.length;
    if (length > this.buffer.length && length <= MAX_RECORD_BYTES) {
      // Pages that are never written to take no memory, while outgrown buffers would.
      const larger = Buffer.allocUnsafe(length < CHUNK_BYTES ? 2 * length : MAX_RECORD_BYTES);
      this.buffer.copy(larger, 0, 0, this.length);
      this.buffer = larger;
    }
    piece.copy(this.buffer, Math.min(this.length, this.buffer.length));
    this.length = length;
  }

  /** Empty for what is not a JSON object. */
  end(lastPiece: Buffer): Fields {
    if (this.length === 0) return parse(lastPiece);
    this.add(lastPiece);
    const record = this.length > MAX_RECORD_BYTES ? {} : parse(this.buffer.subarray(0, this.length));
    this.length = 0;
    return record;
  }
}

/** A record for each line, empty if it is damaged. A torn last line is left for a later reading. */
export function* jsonLines(file: string, position: Position = { offset: 0 }): Generator<Fields> {
  const pending = new RecordBuffer();
  let chunkOffset = position.offset;
  for (const chunk of chunksOf(file, chunkOffset)) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      const record = pending.end(chunk.subarray(start, end));
      start = end + 1;
      position.offset = chunkOffset + start;
      yield record;
    }
    pending.add(chunk.subarray(start));
    chunkOffset += chunk.length;
  }
  const last = pending.end(Buffer.alloc(0));
  if (Object.keys(last).length === 0) return;
  position.offset = chunkOffset;
  yield last;
}

/** Trimming also drops a byte order mark. */
function parse(bytes: Buffer): Fields {
  return bytes.length === 0 ? {} : parseFields(shortenStrings(bytes).toString().trimStart());
}
