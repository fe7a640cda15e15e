// Runs a TypeScript program of the test tree, such as the benchmark: Node 20 cannot do that by itself.
import path from 'node:path';
import { runnerImport } from 'vite';

await runnerImport(path.resolve(process.argv.splice(2, 1)[0]));
