import { checkSort, isTaskRunner, tasksOf } from './classify.ts';
import type { Deed } from './effects/deed.ts';
import { type Doing, deedsOf } from './effects/effects.ts';
import { gitSubcommand } from './effects/git.ts';
import { isIdle, names, programName, runsNothingNamed } from './programs.ts';
import { mayHoldSummary, readSigns } from './signs.ts';
import type { Step } from './step.ts';
import { type Call, isScript, unwrap } from './unwrap.ts';
import { type Check, SUMMARY_CHARACTERS } from './verdict.ts';

export interface CheckCall extends Check {
  call: Call;
}

/** Programs with effects that a wrapper may stand before. */
const KNOWN = names('prisma alembic terraform wrangler vercel knex sequelize drizzle-kit twine aws gcloud');
/** Each reads the whole output. */
const MAX_DOINGS = 20;
const DISPLAYS =
  /(?:^|[^a-z])(?:logs?|show|view|cat|print|status|report|tail|read|dump|fetch|get|last|parse|summar)/;

/** The steps of a line that are checks, and those that have lasting effects. `own` are the project's own checks. */
export function rolesOf(
  steps: Step[],
  own: string[],
  output: { raw: string; redacted(): string; mayQuote: boolean },
): { checks: CheckCall[]; doings: Doing[] } {
  const named = own.map((line) => line.trim().split(/\s+/));
  const isNamed = (words: string[]): boolean =>
    named.some((name) => name.every((word, index) => withoutDot(word) === withoutDot(words[index] ?? '')));
  const isKnown = (words: string[]): boolean => {
    const [first = '', ...args] = words;
    const isCheckScript =
      /\/|\.(?:sh|py)$/.test(first) &&
      /^\.\/|\.(?:sh|py)$/.test(first) &&
      checkSort(programName(first), args, first);
    return isNamed(words) || KNOWN.has(first) || Boolean(isCheckScript);
  };
  const checks: CheckCall[] = [];
  const doings: Doing[] = [];
  const scripts: CheckCall[] = [];
  const counts = new Map<string, number>();
  for (const step of steps.filter(({ background }) => !background)) {
    const call = unwrap(step.words, isKnown);
    if (!call || isIdle(call.program, [...call.before.filter((word) => /^--|=/.test(word)), ...call.args]))
      continue;
    const { program, args } = call;
    const isOwn =
      named.length > 0 &&
      [...call.before, ''].some((_, index) => isNamed(step.words.slice(index, index + 20)));
    const sort =
      checkSort(program, args, isScript(call) ? call.path : undefined) ?? (isOwn ? 'mixed' : undefined);
    if (sort) {
      checks.push({ step, sort, call });
      continue;
    }
    if (doings.length >= MAX_DOINGS) continue;
    const kind = `${program} ${program === 'git' ? gitSubcommand(args)[0] : args.slice(0, 2)}`;
    const act = { program, args, step, output: output.redacted };
    const describe = (read: () => string): Deed[] =>
      deedsOf({ ...act, output: read }, counts.get(kind) ?? 0, isScript(call));
    const told = describe(output.redacted);
    // Where output may not be recorded, it still says whether the step succeeded.
    const deeds = output.mayQuote
      ? told
      : describe(() => '').map((deed) => ({ ...deed, shown: told.at(-1)?.shown }));
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
    if (deeds.length > 0) doings.push({ act, deeds });
    else if (mayRunTests(call)) scripts.push({ step, sort: 'tests', call });
  }
  const isByOutput =
    checks.length === 0 && doings.length === 0 && scripts.length === 1 && endsInSummary(output.raw);
  return { checks: isByOutput ? scripts : checks, doings };
}

/** A script or a task, unless its name or what it is given says that it shows something. */
function mayRunTests(call: Call): boolean {
  const { program, args } = call;
  if (runsNothingNamed(program) || /^(?:docker|podman|kubectl)/.test(program)) return false;
  const isTask = isTaskRunner(program) || args[0] === 'run';
  const words = [program, ...tasksOf(program, args)];
  return (
    (isTask || isScript(call)) &&
    !words.some((word) => DISPLAYS.test(word)) &&
    !args.some((arg) => /\.(?:log|out|txt)$/.test(arg))
  );
}

function endsInSummary(output: string): boolean {
  const end = output.slice(-SUMMARY_CHARACTERS);
  if (!mayHoldSummary(end)) return false;
  return readSigns(end)
    .slice(-12)
    .some(({ text, sign }) => sign === 'tests passed' || (sign === 'tests failed' && /\d|\(/.test(text)));
}

function withoutDot(word: string): string {
  return word.replace(/^\.\//, '');
}
