import { HarnError } from '#base/errors';
import { UPGRADE_ADVICE } from '#base/store/records';
import type { ProjectEvent } from './ledger/events.ts';
import type { Ledger } from './ledger/ledger.ts';

/** Each lost claim is another process's win, so this many are never needed. */
const MAX_CLAIMS = 1000;

/** Takes the next display number with no lock: append a claim, fold, and claim again if another came first. */
export function appendNumbered<List extends 'tasks' | 'items'>(
  ledger: Ledger,
  list: List,
  id: string,
  claim: (number: number) => ProjectEvent,
): Ledger['state'][List][number] {
  if (ledger.skipped.newer > 0)
    throw new HarnError('newer_ledger', `Part of the project's event log ${UPGRADE_ADVICE}`);
  const entries = (): Ledger['state'][List][number][] => ledger.state[list];
  for (let attempt = 0; attempt < MAX_CLAIMS; attempt++) {
    ledger.append(claim(entries().reduce((highest, { number }) => Math.max(highest, number), 0) + 1));
    const won = entries().find((entry) => entry.id === id);
    if (won) return won;
  }
  throw new HarnError('no_number', "The project's event log did not take the entry. Run `harn doctor`.");
}
