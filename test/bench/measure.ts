import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { CLI, succeeded } from '../support/scratch.ts';

const WARM_UP_ROUNDS = 2;

/**
 * A job is `{ box, program, args, input?, before?, expect? }`. `before` runs untimed ahead of each round,
 * and `expect` is a pattern for stdout, so that a job that does nothing cannot look fast.
 */
export function hookJob(session, event, fields, rest = {}) {
  const input = () =>
    JSON.stringify(session.payload(event, typeof fields === 'function' ? fields() : fields));
  return shellJob(session.box, session.command(event), input, rest);
}

export const checkpoint = (session) => hookJob(session, 'PreCompact', { trigger: 'auto' });
export const briefing = (session) =>
  hookJob(session, 'SessionStart', { source: 'compact' }, { expect: /work state saved/ });

export function shellJob(box, command, input, rest = {}) {
  return { box, program: '/bin/sh', args: ['-c', command], input, ...rest };
}

export function cliJob(box, args, expect) {
  return { box, program: process.execPath, args: [CLI, ...args], expect };
}

/** Runs the jobs in turn, round after round, so that a slow spell of the machine hits them all alike. */
export function timeInterleaved(jobs, rounds) {
  const times = new Map(jobs.map((job) => [job, []]));
  for (let round = -WARM_UP_ROUNDS; round < rounds; round++) {
    for (const job of jobs) {
      const elapsed = runOnce(job);
      if (round >= 0) times.get(job).push(elapsed);
    }
  }
  return new Map(
    [...times].map(([job, list]) => [job, { median: quantile(list, 0.5), p95: quantile(list, 0.95) }]),
  );
}

/** The Node process's own peak resident size, from one more run with a preload that reports it. */
export function peakMegabytes(job) {
  const { box } = job;
  const [preload, report] = ['peak.cjs', 'peak.txt'].map((name) => path.join(box.root, name));
  box.write(
    preload,
    `process.on('exit', () => require('fs').writeFileSync(${JSON.stringify(report)}, String(process.resourceUsage().maxRSS)));`,
  );
  const args =
    job.program === process.execPath
      ? ['--require', preload, ...job.args]
      : ['-c', job.args[1].replace(`"$harn_node" --`, `"$harn_node" --require '${preload}' --`)];
  // A child's peak starts at its parent's size, so a small shell forks it in place of this large process.
  runOnce({ ...job, program: '/bin/sh', args: ['-c', '"$@"; exit $?', 'sh', job.program, ...args] });
  return Number(box.read(report)) / 1024;
}

function runOnce({ box, program, args, input, before, expect }) {
  before?.();
  const options = {
    cwd: box.repo,
    env: box.env,
    input: input?.() ?? '',
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  };
  const start = performance.now();
  const result = spawnSync(program, args, options);
  const elapsed = performance.now() - start;
  const stdout = succeeded(result);
  if (expect && !expect.test(stdout))
    throw new Error(`Expected ${expect} from ${args.at(-1)}, but got: ${stdout}`);
  return elapsed;
}

export function quantile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
}
