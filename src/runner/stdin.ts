import { read } from 'node:fs';
import { type Fields, parseFields } from '#adapters/payload';
import { errorCode, HarnError } from '#base/errors';

export const MAX_PAYLOAD_BYTES = 64 * 1024 * 1024;
const TICK_MS = 50;
const CHUNK_BYTES = 256 * 1024;
const [QUOTE, BACKSLASH, OPEN_BRACE, CLOSE_BRACE] = [0x22, 0x5c, 0x7b, 0x7d];

/**
 * Reads one JSON object (an empty one for anything else), without waiting for the end of input: some hosts leave the pipe open.
 * `process.stdin` would add a sixth to a journal hook's cost, so this reads the descriptor itself.
 */
export async function readPayload(deadlineMs: number): Promise<Fields> {
  // That read is all that a hook gives the thread pool, which would otherwise start four threads for it.
  process.env.UV_THREADPOOL_SIZE = '1';
  const reading = readObject();
  // Counted in ticks: on a starved machine one long wait ends before a payload that is already there is read.
  for (let waitedMs = 0; waitedMs < deadlineMs; waitedMs += TICK_MS) {
    const payload = await Promise.race([reading, tick()]);
    if (payload) return payload;
  }
  throw new HarnError('stdin_late', `no whole payload within ${deadlineMs} ms`);
}

function tick(): Promise<undefined> {
  return new Promise((resolve) => setTimeout(() => resolve(undefined), TICK_MS));
}

async function readObject(): Promise<Fields> {
  const chunks: Buffer[] = [];
  const closesObject = objectEndDetector();
  let total = 0;
  while (true) {
    const chunk = await readChunk();
    chunks.push(chunk);
    total += chunk.length;
    if (total > MAX_PAYLOAD_BYTES)
      throw new HarnError('payload_too_large', `payload over ${MAX_PAYLOAD_BYTES} bytes`);
    // Nearly every payload comes in one piece, which the parser judges far faster than a loop can.
    const whole = chunks.length === 1 ? parse(chunk) : {};
    if (Object.keys(whole).length > 0) return whole;
    if (chunk.length === 0 || closesObject(chunk)) return parse(Buffer.concat(chunks));
  }
}

/** trimStart also drops a byte order mark. */
function parse(bytes: Buffer): Fields {
  return parseFields(bytes.toString().trimStart());
}

function readChunk(buffer = Buffer.allocUnsafe(CHUNK_BYTES)): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    read(0, buffer, 0, buffer.length, null, (error, length) => {
      if (!error) resolve(buffer.subarray(0, length));
      // A non-blocking pipe with nothing in it yet.
      else if (errorCode(error) === 'EAGAIN') setTimeout(() => resolve(readChunk(buffer)), 1);
      else reject(error);
    });
  });
}

/** Follows braces outside strings, so that the payload is parsed once however many pieces it comes in. */
function objectEndDetector(): (chunk: Buffer) => boolean {
  let depth = 0;
  let inString = false;
  let escaped = false;
  return (chunk) => {
    for (let index = 0; index < chunk.length; index++) {
      const byte = chunk[index];
      if (escaped) escaped = false;
      else if (byte === QUOTE) inString = !inString;
      else if (inString) escaped = byte === BACKSLASH;
      else if (byte === OPEN_BRACE) depth++;
      else if (byte === CLOSE_BRACE && --depth === 0) return true;
    }
    return false;
  };
}
