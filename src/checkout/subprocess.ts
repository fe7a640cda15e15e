import { spawn } from 'node:child_process';
import type { Readable } from 'node:stream';
import { errorCode, HarnError } from '#base/errors';

interface SubprocessOptions {
  cwd: string;
  env: Record<string, string | undefined>;
  timeoutMs: number;
  signal?: AbortSignal;
}

const MAX_OUTPUT_BYTES = 100_000_000;

/** Runs a program that only reads, and gives its output, or an error that says why not. */
export async function readFrom(
  program: string,
  args: string[],
  { cwd, env, timeoutMs, signal }: SubprocessOptions,
): Promise<Buffer> {
  // Not execa, whose start-up is a sixth of a checkpoint. With stdin piped, a host's sandbox denies the spawn.
  const child = spawn(program, args, {
    cwd,
    signal,
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  return new Promise((resolve, reject) => {
    const stop = (error: HarnError): void => {
      clearTimeout(timer);
      reject(error);
      child.kill('SIGKILL');
      // A grandchild may hold the pipes.
      for (const stream of [child.stdout, child.stderr]) stream?.destroy();
    };
    const fail = (cause: string): void =>
      stop(new HarnError('subprocess_failed', `${program} failed: ${cause}`));
    const seconds = Math.round(timeoutMs / 100) / 10;
    const timer = setTimeout(
      () => stop(new HarnError('subprocess_late', `${program} took more than ${seconds} s`)),
      timeoutMs,
    );
    const stdout = collect(child.stdout, fail);
    const stderr = collect(child.stderr, fail);
    child.on('error', (error) => fail(errorCode(error) ?? error.message));
    child.on('close', (exitCode, killedBy) => {
      clearTimeout(timer);
      if (exitCode === 0) return resolve(Buffer.concat(stdout));
      const [complaint] = Buffer.concat(stderr).toString().trim().split('\n');
      fail(complaint || killedBy || `exit ${exitCode}`);
    });
  });
}

/** There is no stream if the spawn failed for want of descriptors. */
function collect(stream: Readable | undefined, fail: (cause: string) => void): Buffer[] {
  const chunks: Buffer[] = [];
  let bytes = 0;
  stream?.on('error', (error) => fail(error.message));
  stream?.on('data', (chunk: Buffer) => {
    bytes += chunk.length;
    if (bytes > MAX_OUTPUT_BYTES) fail('too much output');
    else chunks.push(chunk);
  });
  return chunks;
}
