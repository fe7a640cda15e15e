import { invocation, LOOKERS, operands, QUIET } from './programs.ts';
import { addWithNeeds, type ShellLine, type Step } from './step.ts';

/** What exit codes prove about a line's steps, be they the host's or ones that the line printed itself. */
export interface Flow {
  succeeded: Set<Step>;
  /** The steps in `succeeded` whose success is known from the output alone. */
  shown: Set<Step>;
  /** One step of each of these failed. */
  failures: { steps: Step[]; code?: number; isShown: boolean }[];
  /** What the line's own `echo`s print, which says nothing of a check. */
  echoed: Set<string>;
}

const STATUS = /\$(?:\?|\{\?\}|\{?(?:PIPESTATUS\[0\]|pipestatus\[1\])\}?)/;

export function readFlow({ steps, deciding }: ShellLine, exitCode: number | undefined, output: string): Flow {
  const flow: Flow = { succeeded: new Set(), shown: new Set(), failures: [], echoed: new Set() };
  if (exitCode === 0) addWithNeeds(flow.succeeded, deciding);
  else if (exitCode !== undefined) flow.failures.push({ steps: deciding, code: exitCode, isShown: false });
  const echoes = steps.flatMap((step) => {
    const [program, ...args] = invocation(step.words);
    const text =
      program === 'echo' &&
      !step.writes &&
      args
        .filter((arg) => !/^-[neE]+$/.test(arg))
        .join(' ')
        .trim();
    return text ? { step, text } : [];
  });
  if (echoes.length === 0) return flow;
  const lines = output.split('\n').map((line) => line.trim());
  const printed = new Set(lines);
  for (const { step, text } of echoes.slice(0, 20)) {
    flow.echoed.add(text);
    if (echoes.some((other) => other.step !== step && other.text === text)) continue;
    const codes = printedCodes(text, lines);
    if (codes.length === 0 && !printed.has(text)) continue;
    showSucceeded(flow, step.needs);
    if (step.rescues.length > 0) flow.failures.push({ steps: step.rescues, isShown: true });
    if (codes.length === 0) continue;
    const about = /pipestatus/i.test(text) ? step.follows.slice(-1).map(firstOfPipe) : step.follows;
    const code = codes.find((each) => each !== 0);
    if (code === undefined) showSucceeded(flow, about);
    else flow.failures.push({ steps: about, code, isShown: true });
  }
  return flow;
}

/** Notes that the output shows these steps to have succeeded. */
export function showSucceeded({ succeeded, shown }: Flow, steps: Step[]): void {
  const known = succeeded.size;
  addWithNeeds(succeeded, steps);
  if (succeeded.size > known) for (const step of [...succeeded].slice(known)) shown.add(step);
}

/** The steps that may have caused a failure. */
export function suspects({ succeeded }: Flow, steps: Step[]): Step[] {
  return steps.filter((step) => {
    const [program] = invocation(step.words);
    const onlyPassesOn = step.pipedFrom && /^(?:tail|head|cat)$/.test(program);
    return !succeeded.has(step) && !QUIET.has(program) && !onlyPassesOn;
  });
}

export function onlyLooks({ words, writes }: Step): boolean {
  const [program, ...args] = invocation(words);
  if (writes && !/^(?:\$|\/dev\/|\/tmp\/)/.test(writes)) return false;
  if (args.some((arg) => /^(?:-delete|-exec|--in-place)/.test(arg))) return false;
  if (/^(?:sed|yq)$/.test(program)) return !args.some((arg) => /^-[a-zA-Z]{0,3}i/.test(arg));
  if (program === 'git')
    return /^(?:grep|diff|show|log|status|rev-parse|ls-files|check-ignore|blame)$/.test(
      operands(args, /^-[Cc]$/)[0] ?? '',
    );
  return LOOKERS.has(program) || QUIET.has(program) || (program === 'command' && args[0] === '-v');
}

/** The exit codes that `echo "exit: $?"` printed. */
function printedCodes(text: string, lines: string[]): number[] {
  const [before, after, ...more] = text.split(STATUS);
  if (before === undefined || after === undefined || more.length > 0) return [];
  const codes = lines
    .filter((line) => line.startsWith(before) && line.endsWith(after))
    .map((line) => line.slice(before.length, line.length - after.length))
    .filter((code) => /^\d{1,3}$/.test(code))
    .map(Number);
  // Any program may print a bare number, so that one counts only as the last line.
  return text.replace(STATUS, '')
    ? codes
    : /^\d{1,3}$/.test(lines.findLast(Boolean) ?? '')
      ? codes.slice(-1)
      : [];
}

function firstOfPipe(step: Step): Step {
  return step.pipedFrom ? firstOfPipe(step.pipedFrom) : step;
}
