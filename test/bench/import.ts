import fs from 'node:fs';
import { ClaudeLog, CodexLog, uuid } from '../support/transcripts.ts';
import { removeRepositories, repository } from './fixtures.ts';
import { cliJob, peakMegabytes } from './measure.ts';

const MB = 1_000_000;
const MAX_MEGABYTES = 200;
const SOURCE = 'export const value = compute(input, { retries: 3 });\n'.repeat(150);
const OUTPUT = '✓ a test that passed (3 ms)\n'.repeat(100);
const REPLY =
  'The cause is the retry loop in src/client.ts, which never resets its delay. I fixed that. '.repeat(12);

/** About 65 kB in Claude Code's format: a request, files that are read, tests and a reply. */
function addTurn(log, turn, output = OUTPUT) {
  log.prompt(`Now make module ${turn} retry on 503, and keep the public names as they are.`);
  for (const file of [1, 2, 3]) log.shell(`cat src/module-${turn}/file-${file}.ts`, { output: SOURCE });
  log.edit?.(`src/module-${turn % 50}/file-1.ts`);
  log.shell('npm test', { exit: 1, output: `${output}Error: expected 3 attempts, got 4` });
  log.shell('npm test && git status --short', { output: OUTPUT });
  return log.reply(REPLY).save();
}

/** With `longLines`, every tenth turn prints 10 MB. */
function importJob(Log, bytes, { longLines = false } = {}) {
  const box = repository({ files: 100, dirty: 5 });
  const log = new Log(box, uuid(1), { start: Date.UTC(2020, 0) });
  const long = longLines && OUTPUT.repeat((10 * MB) / Buffer.byteLength(JSON.stringify(OUTPUT)));
  for (let turn = 0; turn === 0 || fs.statSync(log.file).size < bytes; turn++)
    addTurn(log, turn, (turn % 10 === 9 && long) || OUTPUT);
  const before = () => fs.rmSync(box.path('.harnery'), { recursive: true, force: true });
  return { ...cliJob(box, ['import', log.file], /^Imported/), before };
}

/** All of them are this project's, half in each host's store. */
function listJob(sessions) {
  const box = repository({ files: 100, dirty: 5 });
  for (let number = 0; number < sessions; number++) {
    const log = new (number % 2 ? CodexLog : ClaudeLog)(box, uuid(number));
    // Only the latest are read, and those are long.
    if (number < sessions - 20) log.prompt('Make the client retry.').reply(REPLY).save();
    else for (let turn = 0; turn < 25; turn++) addTurn(log, turn);
  }
  return cliJob(box, ['sessions'], /older sessions not shown/);
}

export function importRows() {
  return [
    ['Import: 10 MB, Claude Code', importJob(ClaudeLog, 10 * MB), 10],
    ['Import: 10 MB, Codex', importJob(CodexLog, 10 * MB), 10],
    ['Import: 100 MB, Claude Code', importJob(ClaudeLog, 100 * MB)],
    ['Sessions: among 2,000 native', listJob(2000), 10],
    ['Sessions: among 20,000 native', listJob(20_000)],
  ];
}

/** One run each, since these take long and their memory varies little. */
export function reportImportMemory() {
  console.log(`\n${'Import with 10 MB lines'.padEnd(38)}  Peak MB  Seconds  Limit`);
  for (const megabytes of [500, 5000]) {
    const job = importJob(ClaudeLog, megabytes * MB, { longLines: true });
    const start = performance.now();
    const peak = peakMegabytes(job);
    const seconds = ((performance.now() - start) / 1000).toFixed(1);
    const limit = `${MAX_MEGABYTES}${peak > MAX_MEGABYTES ? ' MISSED' : ''}`;
    console.log(
      `${`${megabytes} MB`.padEnd(38)}  ${peak.toFixed(0).padStart(7)}  ${seconds.padStart(7)}  ${limit}`,
    );
    removeRepositories();
  }
}
