import type { Fields } from '../payload.ts';
import type { Position } from './contract.ts';
import { chunksOf, RecordBuffer } from './lines.ts';

const [QUOTE, BACKSLASH, OPEN_OBJECT, CLOSE_OBJECT, OPEN_LIST, CLOSE_LIST] = Buffer.from('"\\{}[]');

/**
 * Streams one JSON document of the shape `{"a": {…}, "b": [{…}, {…}]}`, giving each of those inner objects.
 * Of a document that is cut short it gives the whole ones.
 */
export function* innerObjects(file: string, position: Position): Generator<Fields> {
  const pending = new RecordBuffer();
  let depth = 0;
  /** The depth at which the object that is being gathered began. */
  let objectDepth: number | undefined;
  let isInString = false;
  let isEscaped = false;
  let chunkOffset = 0;
  for (const chunk of chunksOf(file, 0)) {
    let start = 0;
    for (let index = 0; index < chunk.length; index++) {
      const byte = chunk[index];
      if (isEscaped) isEscaped = false;
      else if (byte === QUOTE) isInString = !isInString;
      else if (isInString) isEscaped = byte === BACKSLASH;
      else if (byte === OPEN_OBJECT || byte === OPEN_LIST) {
        if (byte === OPEN_OBJECT && depth > 0 && objectDepth === undefined)
          [objectDepth, start] = [depth, index];
        depth++;
      } else if (byte === CLOSE_OBJECT || byte === CLOSE_LIST) {
        if (--depth <= 0) return;
        if (depth !== objectDepth) continue;
        objectDepth = undefined;
        position.offset = chunkOffset + index + 1;
        yield pending.end(chunk.subarray(start, index + 1));
      }
    }
    if (objectDepth !== undefined) pending.add(chunk.subarray(start));
    chunkOffset += chunk.length;
  }
}
