/** One simple command of a shell line. */
export interface Step {
  /** With the assignments before the program's name. */
  words: string[];
  /** The pipeline that it is part of, as written. */
  text: string;
  /** Where the line's `cd`s have led, from where it started. It may hold `~` or a variable. */
  directory: string;
  background: boolean;
  /** It starts only if these succeeded, as after `&&`. */
  needs: Step[];
  /** It starts only if one of these failed, as after `||`. */
  rescues: Step[];
  /** The steps whose exit code is in `$?` when it starts. */
  follows: Step[];
  /** The steps that write to it and that it writes to, through one pipe. */
  pipedFrom?: Step;
  pipedTo?: Step;
  /** The files that its output and its input are redirected to. */
  writes?: string;
  reads?: string;
  /** A here-document or here-string. */
  input?: string;
}

export interface ShellLine {
  /** Without here-documents, which hold file contents. */
  text: string;
  /** In the order in which they start. None if the line is not shell. */
  steps: Step[];
  /** The line exits 0 only if all of these do. A pipe, `;` or `||` hides the others' exit codes. */
  deciding: Step[];
}

/** Adds steps that succeeded to a set, with all that they could not have started without. */
export function addWithNeeds(succeeded: Set<Step>, steps: Step[]): void {
  const pending = [...steps];
  for (const step of pending) {
    if (succeeded.has(step)) continue;
    succeeded.add(step);
    pending.push(...step.needs);
  }
}

/** The steps that never started, given that one of `failed` did fail. */
export function skippedAfter(steps: Step[], failed: Step[]): Set<Step> {
  const skipped = new Set<Step>();
  const last = failed.at(-1);
  for (const step of steps) {
    if (step.needs.some((need) => need === last || skipped.has(need))) skipped.add(step);
  }
  return skipped;
}
