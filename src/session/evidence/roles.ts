import path from 'node:path';
import { type CheckSort, checkSort, isCheckTool, isTaskRunner, tasksOf } from './classify.ts';
import type { Act } from './effects/deed.ts';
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

interface Clues {
  /** The setting that names the project's own checks. */
  ownChecks: string[];
  output: string;
  /** The redacted output. */
  readOutput(): string;
  mayQuote: boolean;
  isFolder(reached: string): boolean;
}

/** The steps of a line that are checks, and those that have lasting effects. */
export function rolesOf(steps: Step[], clues: Clues): { checks: CheckCall[]; doings: Doing[] } {
  const isNamed = (words: string[]): boolean => clues.ownChecks.some((name) => startsWith(words, name));
  const isKnown = (words: string[]): boolean =>
    isNamed(words) || KNOWN.has(words[0] ?? '') || isCheckScript(words);
  const checks: CheckCall[] = [];
  const doings: Doing[] = [];
  const scripts: CheckCall[] = [];
  for (const step of steps.filter(({ background }) => !background)) {
    const call = unwrap(step.words, isKnown);
    if (!call || isIdle(call.program, [...call.before.filter((word) => /^--|=/.test(word)), ...call.args]))
      continue;
    const isOwn = (): boolean =>
      [...call.before, ''].some((_, index) => isNamed(step.words.slice(index, index + 20)));
    const sort = sortOf(call, step, clues) ?? (clues.ownChecks.length > 0 && isOwn() ? 'mixed' : undefined);
    const doing = sort || doings.length >= MAX_DOINGS ? undefined : doingOf(call, step, doings, clues);
    if (sort) checks.push({ step, sort, call });
    else if (doing) doings.push(doing);
    else if (mayRunTests(call)) scripts.push({ step, sort: 'tests', call });
  }
  const isByOutput =
    checks.length + doings.length === 0 && scripts.length === 1 && endsInSummary(clues.output);
  return { checks: isByOutput ? scripts : checks, doings };
}

function sortOf(call: Call, { directory }: Step, { output, isFolder }: Clues): CheckSort | undefined {
  const { program, args } = call;
  const sort = checkSort(program, args, isScript(call) ? call.path : undefined);
  if (!sort || isCheckTool(program) || isTaskRunner(program) || isScript(call)) return sort;
  // An unknown program may have been given the folder `build` rather than the task.
  const isGivenFolder = args[0] !== undefined && isFolder(path.posix.join(directory, args[0]));
  return isGivenFolder && !readSigns(output.slice(-SUMMARY_CHARACTERS)).some(({ sign }) => sign)
    ? undefined
    : sort;
}

function isCheckScript([first = '', ...args]: string[]): boolean {
  return /^\.\/|\.(?:sh|py)$/.test(first) && checkSort(programName(first), args, first) !== undefined;
}

function doingOf(
  call: Call,
  step: Step,
  earlier: Doing[],
  { readOutput, mayQuote }: Clues,
): Doing | undefined {
  const act = { program: call.program, args: call.args, step, output: readOutput };
  const kindOf = ({ program, args }: Act): string =>
    `${program} ${program === 'git' ? gitSubcommand(args)[0] : args.slice(0, 2)}`;
  const nth = earlier.filter((doing) => kindOf(doing.act) === kindOf(act)).length;
  const told = deedsOf(act, nth, isScript(call));
  if (told.length === 0) return undefined;
  if (mayQuote) return { act, deeds: told };
  // Where output may not be recorded, it still says whether the step succeeded.
  const untold = deedsOf({ ...act, output: () => '' }, nth, isScript(call));
  return { act, deeds: untold.map((deed) => ({ ...deed, shown: told.at(-1)?.shown })) };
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

function startsWith(words: string[], name: string): boolean {
  const withoutDot = (word = ''): string => word.replace(/^\.\//, '');
  return name
    .trim()
    .split(/\s+/)
    .every((word, index) => withoutDot(word) === withoutDot(words[index]));
}
