import { statSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import type { Pace, Transcript } from '#session/transcript/reading';

const SHOWN_ABOVE_BYTES = 4 * 1024 * 1024;
const FRUGAL_ABOVE_BYTES = 32 * 1024 * 1024;
/** By default V8 lets garbage grow to four times what is in use, which here would be hundreds of megabytes. */
const FRUGAL_FLAGS = '--heap-growing-percent=20 --semi-space-growth-factor=1';
/** Compiled code is cached at exit, and fits only a process with the same flags. */
const USUAL_FLAGS = '--heap-growing-percent=0 --semi-space-growth-factor=2';
const ERASE_LINE = '\r\x1b[K';

/** Accompanies the import of a large transcript: shows its progress on a terminal, and keeps its memory down. */
export function pacing({ adapter, file }: Transcript): { pace: Pace; done(): void } {
  const { size } = statSync(file);
  if (size > FRUGAL_ABOVE_BYTES) setFlagsFromString(FRUGAL_FLAGS);
  const isShown = size > SHOWN_ABOVE_BYTES && process.stderr.isTTY;
  let [read, shown] = [0, -1];
  const pace = (bytes: number): boolean => {
    read += bytes;
    const percent = Math.min(100, Math.floor((100 * read) / size));
    if (isShown && percent > shown)
      process.stderr.write(`${ERASE_LINE}Importing from ${adapter.label}: ${percent}%`);
    shown = percent;
    return true;
  };
  const done = (): void => {
    if (size > FRUGAL_ABOVE_BYTES) setFlagsFromString(USUAL_FLAGS);
    if (isShown) process.stderr.write(ERASE_LINE);
  };
  return { pace, done };
}
