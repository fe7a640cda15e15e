import type { ShellRun } from '#adapters/events';
import type { CheckSort } from './classify.ts';
import { printsOtherRuns, shownOf } from './filters.ts';
import { type Flow, onlyLooks, showSucceeded, suspects } from './flow.ts';
import { invocation } from './programs.ts';
import type { Evidence } from './schema.ts';
import { mayHoldSummary, readSigns, type Sign, type SignedLine } from './signs.ts';
import { type Step, skippedAfter } from './step.ts';

export type Verdict = Pick<
  Evidence,
  'outcome' | 'unknown_because' | 'from_output' | 'did_not_run' | 'step_in_doubt'
>;

export interface Check {
  step: Step;
  sort: CheckSort;
}

interface Line {
  run: ShellRun;
  steps: Step[];
  flow: Flow;
}

/** What `timeout` and the signals INT, KILL, PIPE and TERM leave. */
const STOPPED_CODES = [124, 130, 137, 141, 143];
const NOT_STARTED_CODES = [126, 127];
const GIT_COMPLAINT =
  /^(?:fatal: |error: (?:failed to push|pathspec|src refspec)|nothing (?:added )?to commit)/m;
export const SUMMARY_CHARACTERS = 2000;

/** How each check of a line ended. One that an earlier failure kept from starting has no entry. */
export function judgeChecks(checks: Check[], line: Line): Map<Check, Verdict> {
  const { run, flow } = line;
  const verdicts = new Map<Check, Verdict>();
  const isOpen = ({ step }: Check): boolean => !flow.succeeded.has(step);
  if (checks.some(isOpen)) {
    const isMixedUp = printsOtherRuns(
      checks.map(({ step }) => step),
      line.steps,
    );
    const lines = isMixedUp ? [] : readSigns(run.output).filter(({ text }) => !flow.echoed.has(text));
    const [blamed, verdict] = findFailure(checks.filter(isOpen), lines, line) ?? [[], undefined];
    if (verdict) for (const check of blamed) verdicts.set(check, verdict);
    const skipped = skippedAfter(
      line.steps,
      blamed.map(({ step }) => step),
    );
    const rest = checks.filter((check) => isOpen(check) && !verdicts.has(check) && !skipped.has(check.step));
    if (!run.interrupted) readPasses(rest, lines, line);
    for (const check of rest.filter(isOpen)) verdicts.set(check, unknownVerdict(run));
  }
  for (const check of checks.filter((each) => !isOpen(each) && !verdicts.has(each))) {
    const isSwallowed = check.sort !== 'static' && checks.length === 1 && endsInFailedTests(line);
    const from_output = isSwallowed || flow.shown.has(check.step) || undefined;
    verdicts.set(check, { outcome: isSwallowed ? 'failed' : 'passed', ...(from_output && { from_output }) });
  }
  return verdicts;
}

export function unknownVerdict({ interrupted, exitCode }: ShellRun): Verdict {
  if (interrupted || STOPPED_CODES.includes(exitCode ?? 0))
    return { outcome: 'unknown', unknown_because: 'interrupted' };
  return {
    outcome: 'unknown',
    unknown_because: exitCode === undefined ? 'no_exit_code' : 'exit_code_hidden',
  };
}

/** The checks that did not pass, if the exit code or the output shows that some did not. */
function findFailure(open: Check[], lines: SignedLine[], line: Line): [Check[], Verdict] | undefined {
  const { run, steps, flow } = line;
  const has = (...signs: Sign[]): boolean => lines.some(({ sign }) => sign && signs.includes(sign));
  const isCheck = (step: Step): boolean => open.some((check) => check.step === step);
  const failure = flow.failures.find((each) => each.steps.some(isCheck));
  const suspected = suspects(flow, failure?.steps ?? []);
  // These Git commands print an error when they fail, so without one they did not cause the exit code.
  const mayBeCause = (step: Step): boolean =>
    !isCheck(step) &&
    (!/^git (?:add|commit|push|stash)\b/.test(step.words.join(' ')) || GIT_COMPLAINT.test(run.output));
  const isByExitCode = failure && !STOPPED_CODES.includes(failure.code ?? 0) && !suspected.some(mayBeCause);
  const failed = (blamed: Check[], isCertain = true): [Check[], Verdict] => [
    blamed,
    {
      outcome: 'failed',
      step_in_doubt: blamed.length > 1 || !isCertain,
      ...((!isByExitCode || failure.isShown) && { from_output: true }),
    },
  ];

  const tests = open.filter(({ sort }) => sort !== 'static');
  const statics = open.filter(({ sort }) => sort !== 'tests');
  if (has('tests failed')) {
    if (tests[0]) showSucceeded(flow, tests[0].step.needs);
    const unproven = open.filter(({ step }) => !flow.succeeded.has(step));
    return failed(tests.length === 0 || has('diagnostic') ? unproven : tests);
  }
  const notTests = has('tests passed') && statics.length > 0 ? statics : open;
  if (has('diagnostic')) return failed(notTests);
  const hasRun = has('tests passed', 'static passed', 'all passed');
  if (couldNotStart(open, lines, line) || NOT_STARTED_CODES.includes((isByExitCode && failure.code) || 0)) {
    const blamed = hasRun ? notTests : open;
    if (!hasRun || (blamed !== open && blamed.length === 1))
      return [
        blamed,
        blamed.length === 1 || isChain(blamed)
          ? { outcome: 'unknown', did_not_run: true }
          : unknownVerdict(run),
      ];
    if (!isByExitCode && lines.at(-1)?.sign === 'not started' && suspected.length < 2)
      return [open, unknownVerdict(run)];
  }
  if (isByExitCode) {
    const blamed = notTests.filter(({ step }) => suspected.includes(step));
    return failed(blamed.length > 0 ? blamed : open, suspected.every(isCheck));
  }
  const lastPass = lines.findLastIndex(({ sign }) => sign?.endsWith('passed'));
  const lastCrash = lines.findLastIndex(({ sign }) => sign === 'crash');
  const hasRival = suspects(flow, steps).some(
    (step) => mayBeCause(step) && !onlyLooks(step) && !step.pipedFrom,
  );
  if (has('runner failed')) return hasRival ? [open, unknownVerdict(run)] : failed(notTests);
  if (lastCrash <= lastPass || (hasRun && hasRival)) return undefined;
  // With no tests running, an `error: ` line cannot be a test's log, so it counts wherever it stands in the output.
  const isCompilers = tests.length === 0 && lines[lastCrash]?.text.startsWith('error: ');
  if (isCompilers && !hasRun && !hasRival) return failed(open);
  const isLastWord =
    !hasRun &&
    !hasRival &&
    !run.interrupted &&
    lines.length - lastCrash <= 20 &&
    !lines
      .slice(lastCrash + 1)
      .some(({ text }) => /\b(?:pass|success|ok\b|done|complete)|[✓✔]/i.test(text)) &&
    open.every(({ step }) => shownOf(step, steps, run.output.split('\n').length - 1) !== 'part');
  return isLastWord ? failed(open) : [open, unknownVerdict(run)];
}

/** Whether a line says so, and is not about some other step or the complaint of a test that did run. */
function couldNotStart(open: Check[], lines: SignedLine[], { steps }: Line): boolean {
  if (lines.some(({ text }) => /^(?:AssertionError|Traceback|E {3})/.test(text))) return false;
  const needed = new Set(open.flatMap(({ step }) => [step, ...step.needs]));
  const others = steps.filter((step) => !needed.has(step)).map(({ words }) => invocation(words)[0]);
  const complaints = lines.filter(({ sign }) => sign === 'not started').slice(0, 20);
  return complaints.some(({ text }) => !others.some((program) => ` ${text}:`.includes(` ${program}:`)));
}

function isChain(checks: Check[]): boolean {
  return checks.slice(1).every(({ step }) => step.needs.length > 0);
}

/** A check passed if there is a summary for it, and for each other one of its sort. */
function readPasses(open: Check[], lines: SignedLine[], { run, steps, flow }: Line): void {
  const outputLines = run.output.replace(/\n$/, '').split('\n').length;
  const shown = open.map(({ step }) => shownOf(step, steps, outputLines));
  // Some runners count what failed on the lines before the one that counts what passed.
  const isCutOff = ({ text }: SignedLine, index: number): boolean =>
    shown.includes('end') &&
    /^(?:Tests:? |\d+ passed \()/.test(text) &&
    (index === 0 || /^[^✓]* › /.test(lines[index - 1]?.text ?? ''));
  const summaries = lines.filter((each, index) => each.sign?.endsWith('passed') && !isCutOff(each, index));
  for (const sort of ['tests', 'mixed', 'static'] as const) {
    const unproven = open.filter(({ step }) => !flow.succeeded.has(step));
    const rivals = unproven.filter((check) => [check.sort, sort].includes('mixed') || check.sort === sort);
    const own = summaries.filter(
      ({ sign }) => sort === 'mixed' || sign === 'all passed' || sign === `${sort} passed`,
    );
    if (own.length < rivals.length) continue;
    const whole = rivals.filter((check) => check.sort === sort && shown[open.indexOf(check)] !== 'part');
    showSucceeded(
      flow,
      whole.map(({ step }) => step),
    );
  }
}

/** A script may exit 0 whatever its tests did. Then its last summary says otherwise. */
function endsInFailedTests({ run, steps }: Line): boolean {
  const end = run.output.slice(-SUMMARY_CHARACTERS);
  if (!mayHoldSummary(end, 'failed') || steps.filter(({ words }) => words[0] !== 'cd').length > 1)
    return false;
  const last = readSigns(end)
    .slice(-8)
    .findLast(({ sign }) => sign?.includes('tests') || sign?.endsWith('passed'));
  return last?.sign === 'tests failed' && /\d/.test(last.text);
}
