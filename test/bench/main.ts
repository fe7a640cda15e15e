// Usage: npm run bench [-- GROUP... --rounds N]
import { cpus, platform } from 'node:os';
import { parseArgs } from 'node:util';
import { removeRepositories } from './fixtures.ts';
import { reportRetention } from './retention/report.ts';
import { GROUPS, reportSpeed } from './speed.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { rounds: { type: 'string', default: '30' } },
});
const known = [...Object.keys(GROUPS), 'retention'];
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
} finally {
  removeRepositories();
}
if (chosen.includes('retention')) await reportRetention();
