import { errorCode, errorMessage, isHarnError } from '#base/errors';
import { locate } from '#base/project/locate';
import type { LogLine } from '#base/store/logger';
import { Store } from '#base/store/store';

/** What one run has to say for itself. The logger loads only if there is something. */
export class RunLog {
  /** Known once the payload has named a project. */
  store: Store | undefined;
  readonly context: Record<string, string> = {};
  readonly lines: LogLine[] = [];
  isStdinStuck = false;

  readonly explain = (decision: string): void => {
    if (process.env.HARN_LOG === 'debug') this.lines.push({ level: 'debug', message: decision });
  };

  readonly attempt = async <T>(step: () => T | Promise<T>): Promise<T | undefined> => {
    try {
      return await step();
    } catch (error) {
      return void this.fail(error);
    }
  };

  fail(error: unknown): void {
    this.isStdinStuck ||= errorCode(error) === 'stdin_late';
    // Other messages may quote the input; the stack's frames do not.
    const isOurs = isHarnError(error) || (error instanceof Error && 'syscall' in error);
    const frames =
      error instanceof Error ? [error.name, ...(error.stack?.match(/^ {4}at .*/gm)?.slice(0, 4) ?? [])] : [];
    this.lines.push({ level: 'error', message: isOurs ? errorMessage(error) : frames.join('\n') });
  }
}

/** The error boundary of every hook: whatever happens, nothing reaches the host but a reply and exit code 0. */
export async function runSafely(name: string, run: (log: RunLog) => Promise<void>): Promise<void> {
  const log = new RunLog();
  log.context.hook = name;
  const finish = async (): Promise<void> => {
    await flushLog(log);
    // Node cannot exit while a read is blocked. The installed command turns this quiet signal into exit 0.
    if (log.isStdinStuck) process.kill(process.pid, 'SIGINT');
    process.exit(0);
  };
  process.on('uncaughtException', (error) => {
    log.fail(error);
    void finish();
  });
  await run(log).catch((error: unknown) => log.fail(error));
  await finish();
}

/** A log that cannot be written has nowhere to say so. */
export function flushLog(log: RunLog): Promise<void> {
  return flush(log).catch(() => undefined);
}

async function flush({ store, context, lines }: RunLog): Promise<void> {
  if (lines.length === 0) return;
  const target = store ?? new Store(locate(process.cwd()).root);
  if (target.exists()) (await import('../base/store/logger.ts')).writeLog(target, context, lines.splice(0));
}
