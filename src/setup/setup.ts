import type { Scope } from '#adapters/hook-file';
import { Plan } from '#base/edits/plan';
import { removeIfEmpty, resolveLinks } from '#base/edits/user-files';

/** Whose settings `init` or `uninstall` edits. */
export interface Target {
  /** Empty to wire the hosts that are installed, or to unwire them all. */
  adapterIds: string[];
  scope: Scope;
}

/** What `init` or `uninstall` is about to do. */
export interface Setup {
  plan: Plan;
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
  return { plan: new Plan(), vacated: [], notices: [], warnings: [], isTracked, isShared };
}

export function applySetup({ plan, vacated }: Setup): void {
  plan.apply();
  vacated.forEach(removeIfEmpty);
}
