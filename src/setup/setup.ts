import { rmdirSync } from 'node:fs';
import { MISSING, unless } from '../errors.ts';
import { Plan } from './plan.ts';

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
  for (const folder of vacated) unless([...MISSING, 'ENOTEMPTY', 'EEXIST', 'EBUSY'], () => rmdirSync(folder));
}
