// Runs the host tests with an empty environment, in a loopback-only network namespace where one can be made.
import { spawnSync } from 'node:child_process';
import path from 'node:path';

const root = path.resolve(import.meta.dirname, '../..');
const env = { PATH: '/usr/sbin:/usr/bin:/sbin:/bin', NO_COLOR: '1' };
const vitest = [
  process.execPath,
  'node_modules/vitest/vitest.mjs',
  'run',
  '--project',
  'hosts',
  ...process.argv.slice(2),
];
const namespace = [
  'unshare',
  process.getuid() === 0 ? '--net' : '-rn',
  'sh',
  '-c',
  'ip link set lo up && exec "$@"',
  'sh',
];
const run = ([program, ...args], stdio) => spawnSync(program, args, { cwd: root, env, stdio }).status;

const canIsolate = run([...namespace, 'true'], 'ignore') === 0;
if (!canIsolate)
  console.warn(
    'No network namespace can be made here. The hosts still get only a dummy key and a mock on loopback.',
  );
process.exitCode = run(canIsolate ? [...namespace, ...vitest] : vitest, 'inherit') ?? 1;
