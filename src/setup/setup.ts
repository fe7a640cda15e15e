import type { Scope } from '#adapters/hook-file';
import { Plan } from '#base/edits/plan';
import { removeIfEmpty, resolveLinks } from '#base/edits/user-files';
import { errorMessage, HarnError } from '#base/errors';

/** Whose settings `init` or `uninstall` edits. */
export interface Target {
  /** Empty to wire the hosts that are installed, or to unwire them all. */
  adapterIds: string[];
  scope: Scope;
}

/** A change that is more than an edit to a file, such as running a host's command. */
export interface Step {
  summary: string;
  details: string[];
  /** If it fails, the later steps are not tried. */
  isEssential?: boolean;
  run(): Promise<void>;
}

/** What `init` or `uninstall` is about to do. */
export interface Setup {
  plan: Plan;
  /** Taken after the plan. */
  steps: Step[];
  /** Folders that the plan may leave empty, innermost first. */
  vacated: string[];
  /** What the user must do or know next. */
  notices: string[];
  warnings: string[];
  isTracked(file: string): boolean;
  /** Tracked or written for a team, so that it must name nothing of this machine. */
  isShared(file: string): boolean;
}

/** `tracked` holds real paths. */
export function emptySetup(isForTeam = false, tracked: ReadonlySet<string> = new Set()): Setup {
  const isTracked = (file: string): boolean => tracked.size > 0 && tracked.has(resolveLinks(file));
  const isShared = (file: string): boolean => isForTeam || isTracked(file);
  return { plan: new Plan(), steps: [], vacated: [], notices: [], warnings: [], isTracked, isShared };
}

export function applySetup({ plan, vacated }: Setup): void {
  plan.apply();
  vacated.forEach(removeIfEmpty);
}

/** One host's failure does not stop the others. */
export async function takeSteps({ steps }: Setup): Promise<void> {
  const failures: string[] = [];
  for (const { run, isEssential } of steps) {
    try {
      await run();
    } catch (error) {
      if (isEssential) throw error;
      failures.push(errorMessage(error));
    }
  }
  if (failures.length === 0) return;
  const advice = 'Any other steps were taken. Fix the cause and run the command again.';
  throw new HarnError('step_failed', [...failures, advice].join('\n'));
}
