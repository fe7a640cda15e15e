import path from 'node:path';
import type { ShellRun } from '#adapters/events';
import { clip, clipMiddle } from '#base/text/clip';
import type { Command } from '../work.ts';
import { classify } from './classify.ts';
import { lastLines, resultLines, tellingLines } from './output.ts';
import { parseShell, type Step } from './shell.ts';

type Evidence = Omit<Command, 'at' | 'edited_since'>;
type Outcome = Pick<Command, 'outcome' | 'unknown_because'>;

const MAX_COMMAND_BYTES = 300;
const COSMETIC_FLAG =
  /^(?:--|-[vqsx]+|--(?:verbose|quiet|silent|(?:no-)?colou?r|run|no-?emit|tb|reporter)(?:=.*)?)$/;

interface Surroundings {
  cwd: string;
  /** A directory's name as records hold it. */
  inProject(directory: string): string;
  /** Called only for checks and lasting commands: other output is often a file's contents. */
  readOutput(): string;
}

/** What a shell run proves, as one record for each kind of step in it. */
export function commandEvidence(run: ShellRun, surroundings: Surroundings): Evidence[] {
  const { readOutput } = surroundings;
  const { text: line, steps } = parseShell(run.command);
  const base = {
    command: clipMiddle(line, MAX_COMMAND_BYTES),
    exit_code: run.exitCode ?? null,
    checks: [],
    output: [],
  };
  const groups = groupSteps(steps, surroundings, run.background ?? false);
  const evidence: Evidence[] = [];

  if (groups.checks.size > 0) {
    const outcome = outcomeOf(run, [...groups.checks.values()]);
    const excerpt = { passed: undefined, failed: tellingLines, unknown: lastLines }[outcome.outcome];
    const checks = [...groups.checks.keys()].slice(0, 10);
    evidence.push({ ...base, kind: 'check', ...outcome, checks, output: excerpt?.(readOutput()) ?? [] });
  }
  if (groups.effects.length > 0) {
    const outcome = outcomeOf(run, groups.effects);
    const output = readOutput();
    const results = resultLines(output);
    const shown = outcome.outcome === 'passed' || results.length > 0 ? results : lastLines(output).slice(-2);
    evidence.push({ ...base, kind: 'effect', ...outcome, output: shown });
  }
  if (groups.background) evidence.push({ ...base, kind: 'background', outcome: 'unknown', exit_code: null });
  return evidence.length > 0 ? evidence : [{ ...base, kind: 'other', ...outcomeOf(run, []) }];
}

function groupSteps(
  steps: Step[],
  { cwd, inProject }: Surroundings,
  allInBackground: boolean,
): { checks: Map<string, Step>; effects: Step[]; background: boolean } {
  const groups = { checks: new Map<string, Step>(), effects: [] as Step[], background: allInBackground };
  let directory = cwd;
  for (const step of allInBackground ? [] : steps) {
    const [program, target] = step.words;
    if (program === 'cd' && target) directory = afterCd(directory, target);
    const classified = classify(step.words);
    if (step.background) groups.background = true;
    else if (classified?.kind === 'check')
      groups.checks.set(checkKey(inProject(directory), classified.words), step);
    else if (classified?.kind === 'effect') groups.effects.push(step);
  }
  return groups;
}

/** A host whose working directory follows the agent reports it after the `cd` has happened. */
function afterCd(directory: string, target: string): string {
  const destination = path.posix.normalize(`${target}/`).slice(0, -1);
  return directory.endsWith(`/${destination}`) ? directory : path.resolve(directory, target);
}

/** Equal for two spellings of one check; a narrower run's key extends the wider one's. */
function checkKey(directory: string, words: string[]): string {
  const meaningful = words.filter((word, index) => !isCosmetic(word) && !(index === 1 && word === 'run'));
  const line = meaningful.join(' ').replace(/^npm t\b/, 'npm test');
  return clip(directory ? `${directory}: ${line}` : line, 2 * MAX_COMMAND_BYTES);
}

function isCosmetic(word: string): boolean {
  return word.startsWith('-') && COSMETIC_FLAG.test(word.toLowerCase());
}

function outcomeOf(run: ShellRun, steps: Step[]): Outcome {
  if (run.exitCode === undefined) {
    return { outcome: 'unknown', unknown_because: run.interrupted ? 'interrupted' : 'no_exit_code' };
  }
  const deciding = steps.filter((step) => step.decidesExit).length;
  if (run.exitCode === 0 && deciding === steps.length) return { outcome: 'passed' };
  if (run.exitCode !== 0 && (deciding > 0 || steps.length === 0)) return { outcome: 'failed' };
  return { outcome: 'unknown', unknown_because: 'exit_code_hidden' };
}
