import { readFileSync } from 'node:fs';
import { errorCode, unless } from './errors.ts';

export function isProcessRunning(pid: number): boolean {
  try {
    // A killed process answers signals until it is reaped, which a container's init may never do.
    return process.kill(pid, 0) && processState(pid) !== 'Z';
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

/** The letter that `ps` shows, where there is a /proc. */
export function processState(pid: number): string | undefined {
  const stat = unless(['ENOENT', 'EACCES'], () => readFileSync(`/proc/${pid}/stat`, 'utf8')) ?? '';
  return stat[stat.lastIndexOf(')') + 2];
}

/** The command line that a process was started with, where there is a /proc. */
export function processArguments(pid: number): string[] {
  return readProcessFile(pid, 'cmdline')?.split('\0') ?? [];
}

/** Undefined if there is no /proc, or the process is gone or hidden. */
export function readProcessFile(pid: number, name: string): string | undefined {
  return unless(['ENOENT', 'EACCES', 'ESRCH'], () => readFileSync(`/proc/${pid}/${name}`, 'utf8'));
}
