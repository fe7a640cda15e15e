import type { Readable } from 'node:stream';
import { execa } from 'execa';
import { HarnError } from '#base/errors';

interface SubprocessOptions {
  cwd: string;
  env: Record<string, string | undefined>;
  timeoutMs: number;
}

const MAX_OUTPUT_BYTES = 100_000_000;

/** Runs a program that only reads, and gives its output, or an error that says why not. */
export async function readFrom(
  program: string,
  args: string[],
  { cwd, env, timeoutMs }: SubprocessOptions,
): Promise<Buffer> {
  // With stdin piped, a host's sandbox denies the spawn.
  const subprocess = execa(program, args, {
    cwd,
    env,
    stdin: 'ignore',
    // Its buffering takes longer to start than Git takes to run.
    buffer: false,
    reject: false,
    // It only reads, so it may outlive a killed hook; watching for signals would cost more.
    cleanup: false,
  });
  const stdout = collect(subprocess.stdout);
  const stderr = collect(subprocess.stderr);
  let isLate = false;
  // Not execa's timeout, which goes on waiting while a grandchild holds the pipes.
  const timer = setTimeout(() => {
    isLate = true;
    subprocess.kill('SIGKILL');
    subprocess.stdout?.destroy();
    subprocess.stderr?.destroy();
  }, timeoutMs);
  const result = await subprocess;
  clearTimeout(timer);
  if (isLate)
    throw new HarnError('subprocess_late', `${program} took more than ${Math.round(timeoutMs / 100) / 10} s`);
  if (!result.failed) return Buffer.concat(stdout);
  const [complaint] = Buffer.concat(stderr).toString().trim().split('\n');
  const cause = subprocess.stdout?.errored?.message || complaint || result.code || result.signal;
  throw new HarnError('subprocess_failed', `${program} failed: ${cause ?? `exit ${result.exitCode}`}`);
}

/** Past the limit the stream fails, and so does the run, even if the program exits 0. */
function collect(stream: Readable | null): Buffer[] {
  const chunks: Buffer[] = [];
  let bytes = 0;
  stream?.on('data', (chunk: Buffer) => {
    bytes += chunk.length;
    if (bytes > MAX_OUTPUT_BYTES) stream.destroy(new Error('too much output'));
    else chunks.push(chunk);
  });
  return chunks;
}
