// Usage: npm run bench [-- GROUP... --rounds N]
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { cpus, platform } from 'node:os';
import { parseArgs } from 'node:util';
import { runIsolated } from '../hosts/namespace.mjs';
import { removeRepositories } from './fixtures.ts';
import { reportImportMemory } from './import.ts';
import { reportRedaction } from './redaction/report.ts';
import { reportRetention } from './retention/report.ts';
import { reportServer } from './server.ts';
import { GROUPS, reportSpeed } from './speed.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rounds: { type: 'string', default: '30' } },
});
const known = [...Object.keys(GROUPS), 'import-memory', 'server', 'hosts', 'retention', 'redaction'];
const chosen = positionals.length > 0 ? positionals : known;
const rounds = Number(values.rounds);
if (chosen.some((name) => !known.includes(name)) || !(rounds >= 1)) {
  throw new Error(`Usage: npm run bench -- [${known.join(' ')}] [--rounds N]`);
}

console.log(
  `Node ${process.version}, ${platform()}, ${cpus().length} x ${cpus()[0]?.model}, ${rounds} rounds\n`,
);
try {
  await reportSpeed(
    chosen.filter((name) => name in GROUPS),
    rounds,
  );
  if (chosen.includes('import-memory')) reportImportMemory();
  if (chosen.includes('server')) await reportServer();
} finally {
  removeRepositories();
}
if (chosen.includes('hosts')) {
  if (!existsSync('test/hosts/node_modules'))
    execFileSync(process.execPath, ['scripts/install-if-needed.mjs', 'test/hosts'], { stdio: 'inherit' });
  // A round is six whole sessions.
  const sessions = String(Math.ceil(rounds / 3));
  process.exitCode = runIsolated([process.execPath, 'scripts/run-ts.mjs', 'test/bench/hosts.ts', sessions]);
}
if (chosen.includes('retention')) await reportRetention();
if (chosen.includes('redaction')) await reportRedaction();
