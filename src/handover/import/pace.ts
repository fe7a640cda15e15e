import { statSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import type { Pace, Transcript } from '#session/transcript/reading';

const LONG_RECORD_BYTES = 1024 * 1024;
const COLLECT_EVERY_BYTES = 16 * 1024 * 1024;
const QUIET_MS = 300;
const ERASE_LINE = '\r\x1b[K';

/** Accompanies a whole reading: shows its progress on a terminal, and keeps its memory down. */
export function pacing({ adapter, file }: Transcript): { pace: Pace; done(): void } {
  const { size } = statSync(file);
  const start = performance.now();
  let [read, uncollected] = [0, 0];
  let shown: number | undefined;
  const pace = (bytes: number): boolean => {
    read += bytes;
    if (bytes > LONG_RECORD_BYTES) uncollected += bytes;
    if (uncollected > COLLECT_EVERY_BYTES) {
      collectGarbage();
      uncollected = 0;
    }
    const percent = Math.min(100, Math.floor((100 * read) / size));
    if (percent !== shown && performance.now() - start > QUIET_MS && process.stderr.isTTY) {
      shown = percent;
      process.stderr.write(`${ERASE_LINE}Importing from ${adapter.label}: ${percent}%`);
    }
    return true;
  };
  return { pace, done: () => void (shown !== undefined && process.stderr.write(ERASE_LINE)) };
}

let collect: (() => void) | undefined;

/** V8 would let what long records leave behind grow to hundreds of megabytes. */
function collectGarbage(): void {
  if (!collect) setFlagsFromString('--expose-gc');
  collect ??= runInNewContext('gc');
  collect?.();
}
