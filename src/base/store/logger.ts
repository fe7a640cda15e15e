import pino from 'pino';
import { LAYOUT } from './layout.ts';
import type { Store } from './store.ts';

const MAX_LOG_BYTES = 512 * 1024;

/** Holds decisions and error codes, never prompts, commands or output. */
export interface LogLine {
  level: 'debug' | 'warn' | 'error';
  message: string;
}

export function writeLog(store: Store, context: Record<string, string>, lines: LogLine[]): void {
  if ((store.stat(LAYOUT.log)?.size ?? 0) > MAX_LOG_BYTES) store.rename(LAYOUT.log, LAYOUT.previousLog);
  const logger = pino(
    { level: 'debug', base: { pid: process.pid, ...context }, timestamp: pino.stdTimeFunctions.isoTime },
    { write: (line) => void store.append(LAYOUT.log, line) },
  );
  for (const { level, message } of lines) logger[level](message);
}
