import { closeSync, constants, fstatSync, lstatSync, openSync, readSync, type Stats } from 'node:fs';
import path from 'node:path';
import { errorCode, HarnError, MISSING, unless } from '../errors.ts';

export interface ReadOptions {
  /** A byte offset; a negative one counts from the end. */
  from?: number;
  /** Reads no more than this many bytes. */
  length?: number;
  /** More than this is an error. */
  maxBytes?: number;
  followLinks?: boolean;
}

const DEFAULT_MAX_BYTES = 256 * 1024 * 1024;

/** Reads a regular file, or gives undefined if there is none. A FIFO or device is an error, never a wait. */
export function readRegularFile(file: string | Buffer, options: ReadOptions = {}): Buffer | undefined {
  const { from = 0, maxBytes = DEFAULT_MAX_BYTES, followLinks = false } = options;
  const flags = constants.O_RDONLY | constants.O_NONBLOCK | (followLinks ? 0 : constants.O_NOFOLLOW);
  const descriptor = unless(MISSING, () => openSync(file, flags));
  if (descriptor === undefined) return undefined;
  try {
    const size = regularFileSize(descriptor, file);
    const start = from < 0 ? Math.max(0, size + from) : Math.min(from, size);
    const length = Math.min(size - start, options.length ?? size);
    if (length > maxBytes) {
      throw new HarnError('file_too_large', `${file} is larger than the ${maxBytes} bytes that harn reads.`);
    }
    const buffer = Buffer.allocUnsafe(length);
    return buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, start));
  } finally {
    closeSync(descriptor);
  }
}

export function regularFileSize(descriptor: number, file: string | Buffer): number {
  const stats = fstatSync(descriptor);
  if (!stats.isFile()) throw new HarnError('not_a_file', `${file} is not a regular file. Remove it.`);
  return stats.size;
}

export function entry(directory: string, name: string): Stats | undefined {
  return unless(['ENOTDIR', 'EACCES', 'ELOOP'], () =>
    lstatSync(path.join(directory, name), { throwIfNoEntry: false }),
  );
}

/** Runs a file operation that harn can do without, whatever the system has against it. */
export function ifPossible<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (errorCode(error)) return undefined;
    throw error;
  }
}

/** Decodes a file that a person saved. A byte order mark is dropped. */
export function decodeText(bytes: Buffer, file: string): string {
  const text = unless(['ERR_ENCODING_INVALID_ENCODED_DATA'], () =>
    new TextDecoder('utf-8', { fatal: true }).decode(bytes),
  );
  if (text === undefined) throw new HarnError('not_utf8', `${file} is not UTF-8 text. Save it as UTF-8.`);
  return text;
}
