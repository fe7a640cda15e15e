import { spawn } from 'node:child_process';
import { type Fields, parseFields, text } from '../../payload.ts';
import type { EventName } from '../protocol.ts';

/** The shell command for each event. */
export type Commands = Partial<Record<EventName, string>>;

/** The longest that the host is kept waiting at any one point. */
const DEADLINE_MS = 5000;
const KILL_AFTER_MS = 15_000;

/** Runs harn's hooks, one at a time and in order. The host's process is not Node, so they cannot run inside it. */
export class Relay {
  private queue: Promise<unknown> = Promise.resolve();
  /** A hook has missed the deadline. Until one is quick again the host waits for none, so a hang costs it only once. */
  private isSlow = false;

  constructor(
    private readonly commands: Commands,
    private readonly directory: string,
  ) {}

  /** `onContext` is called even for a reply that comes after the deadline. */
  send(event: EventName, payload: Fields, onContext?: (context: string) => void): void {
    const command = this.commands[event];
    if (!command) return;
    const input = JSON.stringify({ event, directory: this.directory, pid: process.pid, ...payload });
    this.queue = this.queue.then(async () => {
      const handled = run(command, input, this.directory).then((output) => {
        const context = text(parseFields(output).context);
        if (context) onContext?.(context);
      });
      this.isSlow = !(await isInTime(handled));
    });
  }

  /** Waits for all that was sent, but never past the deadline. */
  async settled(): Promise<void> {
    if (!this.isSlow && !(await isInTime(this.queue))) this.isSlow = true;
  }
}

function isInTime(work: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, DEADLINE_MS, false);
    const finish = (): void => {
      clearTimeout(timer);
      resolve(true);
    };
    work.then(finish, finish);
  });
}

/** Gives what the command printed. It has a process group of its own, so that Ctrl-C in the host spares it. */
function run(command: string, input: string, cwd: string): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = spawn('/bin/sh', ['-c', command], {
      cwd,
      stdio: ['pipe', 'pipe', 'ignore'],
      detached: true,
    });
    const chunks: Buffer[] = [];
    const timer = setTimeout(() => killGroup(child.pid), KILL_AFTER_MS).unref();
    child.on('error', reject).on('close', () => {
      clearTimeout(timer);
      resolve(Buffer.concat(chunks).toString());
    });
    child.stdout.on('error', reject).on('data', (chunk: Buffer) => chunks.push(chunk));
    // A hook that is switched off exits without reading.
    child.stdin.on('error', () => undefined).end(input);
  });
}

function killGroup(pid: number | undefined): void {
  try {
    if (pid) process.kill(-pid, 'SIGKILL');
  } catch {
    // It has just ended by itself.
  }
}
