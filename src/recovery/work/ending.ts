import { INHERITED_ID_PREFIX } from '#session/journal/fold-lists';
import { currentReport, type Work } from '#session/work';

export type Ending = 'finished' | 'interrupted' | 'limit';

/** What the session's own files tell, and a checkpoint does not. */
export interface Activity {
  /** Its last prompt got no reply. */
  isInTurn?: boolean;
  /** When it last edited a file itself. Finding that out reads the journal. */
  lastEditAt?(): string | undefined;
}

const LIMIT = /limit|quota|billing/;

export function endingOf(work: Work, activity: Activity): Ending {
  const { failure, requests } = work;
  if (failure) return LIMIT.test(failure) ? 'limit' : 'interrupted';
  // A session that was only told to go on, or whose prompts are not recorded, has no request to tell by.
  const hasOwnRequest = requests.some(({ host_offset }) => host_offset !== undefined);
  const isCutOff = (requests.at(-1)?.status ?? 'ended') !== 'ended' || (activity.isInTurn && !hasOwnRequest);
  return isCutOff || hasOpenSteps(work, activity) ? 'interrupted' : 'finished';
}

/** What was handed over or reported as open stays so until the session does something lasting. */
function hasOpenSteps({ requests, checklist, commands, earlier_reports }: Work, activity: Activity): boolean {
  const pending = checklist.filter(({ status }) => status !== 'completed');
  if (pending.some(({ id }) => !id.startsWith(INHERITED_ID_PREFIX))) return true;
  const firstOwn = requests.find(({ host_offset }) => host_offset !== undefined);
  const hasWorkedSince = (time: string): boolean =>
    commands.some(({ kind, at }) => kind === 'effect' && firstOwn && at > firstOwn.at && at > time) ||
    (activity.lastEditAt?.() ?? '') > time;
  const wasHandedOver =
    requests.findLast(({ host_offset }) => host_offset === undefined)?.status === 'handed_over';
  if ((wasHandedOver || pending.length > 0) && !hasWorkedSince(new Date(0).toISOString())) return true;
  const written = currentReport(earlier_reports);
  const { remaining = [], next = [], blockers = [] } = written?.report ?? {};
  return (
    written !== undefined && [...remaining, ...next, ...blockers].length > 0 && !hasWorkedSince(written.at)
  );
}
