import type { Scope } from '#adapters/hook-file';
import { Plan } from '#base/edits/plan';
import { removeIfEmpty } from '#base/edits/user-files';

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
}

export function emptySetup(): Setup {
  return { plan: new Plan(), vacated: [], notices: [], warnings: [] };
}

export function applySetup({ plan, vacated }: Setup): void {
  plan.apply();
  vacated.forEach(removeIfEmpty);
}
