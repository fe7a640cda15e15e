// Runs the host tests, cut off from the network and from this shell's environment.
import { runIsolated } from './namespace.mjs';

const vitest = [process.execPath, 'node_modules/vitest/vitest.mjs', 'run', '--project', 'hosts'];
process.exitCode = runIsolated([...vitest, ...process.argv.slice(2)]);
