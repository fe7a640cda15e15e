import { spawnSync } from 'node:child_process';
import path from 'node:path';

const root = path.resolve(import.meta.dirname, '../..');
const env = { PATH: '/usr/sbin:/usr/bin:/sbin:/bin', NO_COLOR: '1' };
const namespace = [
  ...['unshare', process.getuid() === 0 ? '--net' : '-rn'],
  ...['sh', '-c', 'ip link set lo up && exec "$@"', 'sh'],
];
const run = ([program, ...args], stdio) => spawnSync(program, args, { cwd: root, env, stdio }).status;

/** Runs a command with an empty environment, in a loopback-only network namespace where one can be made. */
export function runIsolated(command) {
  const canIsolate = run([...namespace, 'true'], 'ignore') === 0;
  if (!canIsolate)
    console.warn(
      'No network namespace can be made here. The hosts still get only a dummy key and a mock on loopback.',
    );
  return run(canIsolate ? [...namespace, ...command] : command, 'inherit') ?? 1;
}
