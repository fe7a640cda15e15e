import type { ShellRun } from '#adapters/events';
import { clipMiddle } from '#base/text/clip';
import { checkKey } from './coverage.ts';
import { type Doing, effectsOf, noteShownSteps } from './effects/effects.ts';
import { printsOtherRuns } from './filters.ts';
import { type Flow, onlyLooks, readFlow, suspects } from './flow.ts';
import { complaintLines, lastLines, resultLines, tellingLines } from './output.ts';
import { flagValue, invocation } from './programs.ts';
import { type CheckCall, rolesOf } from './roles.ts';
import type { Evidence } from './schema.ts';
import { parseShell } from './shell.ts';
import { type ShellLine, type Step, skippedAfter } from './step.ts';
import { type Check, judgeChecks, unknownVerdict, type Verdict } from './verdict.ts';

export interface Surroundings {
  /** The setting that names the project's own checks. */
  ownChecks: string[];
  /** A folder that the line reached, by the name that records give it and by what it is part of. */
  folder(reached: string): { name: string; within: 'worktree' | 'repository' | 'elsewhere' | 'unknown' };
  /** The redacted output. Called only for checks and lasting commands: other output is often a file's contents. */
  readOutput(): string;
  mayQuote: boolean;
  isFolder(reached: string): boolean;
  /** The state of the checkout now. A hook has it; an import does not. */
  markTree?(): Evidence['mark'];
}

type Base = Pick<Evidence, 'command' | 'exit_code' | 'checks' | 'output'>;

interface Reading extends ShellLine, Surroundings {
  run: ShellRun;
  flow: Flow;
  base: Base;
}

const MAX_COMMAND_BYTES = 300;
const MAX_KEYS = 10;
/** The line in which a task runner says what it runs: `> vitest run`, `$ eslint .` or `[test] $ go test ./...`. */
const ANNOUNCED = /^(?:\[[\w:-]{1,60}\] )?[$>] (?!\S+@\d)([^\n…]{1,200})$/gm;

/** What a shell run proves: a record for each outcome of its checks, and one for its lasting effects. */
export function commandEvidence(run: ShellRun, surroundings: Surroundings): Evidence[] {
  const line = parseShell(run.command);
  const command = clipMiddle(line.text, MAX_COMMAND_BYTES);
  const base = { command, exit_code: run.exitCode ?? null, checks: [], output: [] };
  const background: Evidence = { ...base, kind: 'background', outcome: 'unknown', exit_code: null };
  if (run.background) return [background];

  const { checks, doings } = rolesOf(line.steps, { output: run.output, ...surroundings });
  const flow = readFlow(line, run.exitCode, checks.length + doings.length > 0 ? run.output : '');
  const reading = { run, flow, base, ...line, ...surroundings };
  if (!printsOtherRuns([], line.steps)) noteShownSteps(doings, flow);
  const verdicts = judgeChecks(checks, reading);
  const stoppers = checks.filter(
    (check) => verdicts.get(check)?.outcome === 'failed' || verdicts.get(check)?.did_not_run,
  );
  const skipped = skippedAfter(
    line.steps,
    stoppers.map(({ step }) => step),
  );
  const evidence = [
    ...checkRecords(checks, verdicts, reading),
    ...effectRecords(doings, skipped, reading),
    ...(line.steps.some((step) => step.background) ? [background] : []),
  ];
  return evidence.length > 0 ? evidence : [otherRecord(reading)];
}

function checkRecords(checks: CheckCall[], verdicts: Map<Check, Verdict>, reading: Reading): Evidence[] {
  const { base, folder, readOutput, mayQuote } = reading;
  const groups = new Map<string, { verdict: Verdict; members: CheckCall[] }>();
  for (const check of checks) {
    const verdict = verdicts.get(check);
    if (!verdict) continue;
    const name = `${verdict.outcome} ${verdict.did_not_run}`;
    const group = groups.get(name);
    groups.set(name, {
      verdict: { ...group?.verdict, ...verdict },
      members: [...(group?.members ?? []), check],
    });
  }
  return [...groups.values()].map(({ verdict, members }) => {
    const keyOf = ({ step, call }: CheckCall): string =>
      checkKey(folder(step.directory).name, call.program, call.args, call.before);
    const quote = verdict.did_not_run
      ? complaintLines
      : { passed: undefined, failed: tellingLines, unknown: lastLines }[verdict.outcome];
    const includes = members.length === checks.length ? announcedChecks(members, reading) : [];
    const mark =
      !verdict.did_not_run && leavesTreeAsChecked(members, checks, reading) && reading.markTree?.();
    const own = [...new Set(members.map(({ step }) => step.text.split('\n', 1).join()))].join('; ');
    return {
      ...base,
      ...(members.length < checks.length && { command: clipMiddle(own, MAX_COMMAND_BYTES) }),
      kind: 'check',
      ...verdict,
      checks: [...new Set(members.map(keyOf))].slice(0, MAX_KEYS),
      ...(includes.length > 0 && { includes }),
      output: mayQuote && quote ? quote(readOutput()) : [],
      ...(mark && { mark }),
    };
  });
}

/** The keys of the checks that a task runner announced. */
function announcedChecks([first, ...others]: CheckCall[], reading: Reading): string[] {
  const { run, folder, mayQuote, readOutput } = reading;
  if (!first || !mayQuote || others.some(({ step }) => step.directory !== first.step.directory)) return [];
  const linesOf = (output: string): string[] =>
    [...output.matchAll(ANNOUNCED)].slice(0, MAX_KEYS).map(([, line = '']) => line);
  // In a workspace each package announces its own command, which covers only its own folder.
  const announced = linesOf(run.output);
  if (
    announced.length === 0 ||
    first.call.args.some((arg) => /^(?:-[wrFC]|--(?:workspace|filter|prefix|cwd|dir))/.test(arg))
  )
    return [];
  const keys = linesOf(readOutput()).flatMap((line) => {
    const { checks } = rolesOf(parseShell(line).deciding, { ...reading, output: '', readOutput: () => '' });
    const here = checks.filter(({ step }) => step.directory === '');
    return here.map(({ call }) =>
      checkKey(folder(first.step.directory).name, call.program, call.args, call.before),
    );
  });
  return [...new Set(keys)].slice(0, MAX_KEYS);
}

/** The mark is left after the whole line, so it stands for a check only if no later step can have changed a file. */
function leavesTreeAsChecked(members: CheckCall[], checks: CheckCall[], { steps, folder }: Reading): boolean {
  const isHarmless = (step: Step): boolean => {
    const [program, ...args] = invocation(step.words);
    if (checks.some((check) => check.step === step))
      return !args.some((arg) => /fix|--write|^-u$|--update/.test(arg));
    return (
      onlyLooks(step) ||
      /^(?:git (?:add|commit|push|tag|branch)|gh (?:pr (?!checkout|merge)|issue))/.test(
        `${program} ${args.slice(0, 2).join(' ')}`,
      )
    );
  };
  const start = Math.min(...members.map(({ step }) => steps.indexOf(step)));
  return (
    members.every(({ step }) => folder(step.directory).within === 'worktree') &&
    !steps.some((step) => step.background) &&
    steps.slice(start + 1).every(isHarmless)
  );
}

function effectRecords(doings: Doing[], skipped: Set<Step>, reading: Reading): Evidence[] {
  const { run, base, flow, folder, readOutput, mayQuote } = reading;
  const here = doings.map(({ act, deeds }) => {
    const named = (act.program === 'git' && flagValue(act.args.slice(0, 4), /^-C$/)) || '';
    const reached = /^[/~$]/.test(named) ? named : [act.step.directory, named].filter(Boolean).join('/');
    const isElsewhere = folder(reached).within === 'elsewhere';
    return { act, deeds: deeds.filter(({ isLocal }) => !isLocal || !isElsewhere) };
  });
  const effects = effectsOf(here, flow, skipped);
  if (effects.length === 0) return [];
  const has = (outcome: Evidence['outcome']): boolean => effects.some((effect) => effect.outcome === outcome);
  const verdict: Verdict = has('failed')
    ? { outcome: 'failed' }
    : has('unknown')
      ? unknownVerdict(run)
      : { outcome: 'passed' };
  const quote = { passed: resultLines, failed: tellingLines, unknown: resultLines }[verdict.outcome];
  return [
    { ...base, kind: 'effect', ...verdict, effects, output: mayQuote ? quote(readOutput()).slice(0, 2) : [] },
  ];
}

function otherRecord({ run, base, flow, deciding }: Reading): Evidence {
  const record = { ...base, kind: 'other' } as const;
  if (run.exitCode === undefined) return { ...record, ...unknownVerdict(run) };
  if (run.exitCode === 0) return { ...record, outcome: 'passed' };
  const suspected = suspects(flow, deciding);
  const gaveUp = suspected.length === 0 && deciding.some(({ words }) => words[0] === 'exit');
  const looks =
    deciding.length > 0 && !gaveUp && suspected.every((step) => onlyLooks({ ...step, writes: undefined }));
  const verdict: Verdict =
    run.exitCode === 127 && suspected.length === 1
      ? { outcome: 'unknown', did_not_run: true }
      : { outcome: 'failed' };
  return { ...record, ...verdict, ...(looks && { only_looks: true }) };
}
