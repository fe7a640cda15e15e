import { urgentFirst } from '#base/text/fit';
import type { ChangedFile } from '#checkout/snapshot';
import type { ChecklistItem, Command } from '#session/work';

/** Which entries of a list are kept first when not all fit, in a capsule and in a briefing alike. */
export function rankChecks(checks: Command[]): Command[] {
  return urgentFirst(
    urgentFirst(checks, ({ outcome }) => outcome !== 'passed').toReversed(),
    ({ outcome }) => outcome === 'failed',
  );
}

export function rankChecklist(items: ChecklistItem[]): ChecklistItem[] {
  const withStatus = (status: ChecklistItem['status']): ChecklistItem[] =>
    items.filter((item) => item.status === status);
  return [...withStatus('in_progress'), ...withStatus('pending'), ...withStatus('completed').toReversed()];
}

export function rankChangedFiles(files: ChangedFile[]): ChangedFile[] {
  const byTime = files.toSorted((a, b) => (a.mtime ?? 0) - (b.mtime ?? 0));
  return urgentFirst(byTime, ({ status }) => status === 'conflicted');
}
