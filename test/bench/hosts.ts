// Times a session of 40 tool calls in the real hosts, against a mock model that answers at once.
import { realClaudeCode } from '../hosts/support/claude-code.ts';
import { realCodex } from '../hosts/support/codex.ts';
import { whenFinished } from '../hosts/support/finish.ts';
import { Scratch, succeeded } from '../support/scratch.ts';
import { quantile } from './measure.ts';

const CALLS = 40;
const HOSTS = [
  ['Claude Code', realClaudeCode, 1.4],
  ['Codex', realCodex, 1.15],
];
const WIRINGS = [
  ['no hooks', undefined],
  ['commands', []],
  ['server', ['--mcp']],
];
const rounds = Number(process.argv[2]);

console.log(`\nhosts (${CALLS} tool calls a session, medians of ${rounds})`);
console.log(`${'Case'.padEnd(24)}  ms a call  Ratio  Session s  Ratio  Limit`);
for (const [label, realHost, limit] of HOSTS) {
  const cases = [];
  for (const [name, flags] of WIRINGS) cases.push(await prepare(realHost, name, flags));
  // The first round fills the code caches, and is not counted.
  for (let round = -1; round < rounds; round++) {
    for (const each of cases) {
      const times = await timeSession(each, round);
      if (round >= 0) each.times.push(times);
    }
  }
  const median = ({ times }, key) =>
    quantile(
      times.map((each) => each[key]),
      0.5,
    );
  for (const each of cases) {
    const [call, session] = ['call', 'session'].map((key) => median(each, key) / median(cases[0], key));
    const cells = [
      median(each, 'call').toFixed(1).padStart(9),
      `${call.toFixed(2)}x`,
      (median(each, 'session') / 1000).toFixed(2).padStart(9),
      `${session.toFixed(2)}x`,
      each.name === 'server' ? `${limit.toFixed(2)}x${call > limit ? ' MISSED' : ''}` : '',
    ];
    console.log(`${`${label}, ${each.name}`.padEnd(24)}  ${cells.join('  ')}`.trimEnd());
  }
}
// The mock models are still listening.
process.exit(0);

async function prepare(realHost, name, flags) {
  const box = new Scratch();
  whenFinished(() => box.remove());
  const host = await realHost(box);
  if (flags) box.harn(['init', '--adapter', host.id, '--yes', ...flags]);
  return { box, host, name, isWired: flags !== undefined, times: [] };
}

/** A call's time is that from the model's first request to its last, so it leaves out the host's start and exit. */
async function timeSession({ box, host, name, isWired }, round) {
  const steps = Array.from({ length: CALLS }, (_, index) =>
    index % 2 ? host.shell(`echo ${index}`) : host.create(`file-${round}-${index}.txt`, 'text'),
  );
  const requestedAt = [];
  const timed = (step) => ({ from: () => requestedAt.push(performance.now()) && step });
  host.model.script(...[...steps, host.say('Done.')].map(timed));
  host.model.requests.length = 0;
  const start = performance.now();
  succeeded(await host.startOneShot('Write the files').done);
  const session = performance.now() - start;
  const edits = box.storedText().match(new RegExp(`"type":"edit".*file-${round}-`, 'g'))?.length ?? 0;
  if (requestedAt.length !== CALLS + 1 || edits !== (isWired ? CALLS / 2 : 0))
    throw new Error(`With ${name}: ${requestedAt.length} requests, and ${edits} edits recorded.`);
  return { call: (requestedAt.at(-1) - requestedAt[0]) / CALLS, session };
}
