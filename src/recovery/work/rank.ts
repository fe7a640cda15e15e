import { foldText } from '#base/text/fold';
import { DAY_MS } from '#base/text/format';
import type { PieceOfWork } from './piece.ts';
import { isUnfinished, type WorkSummary } from './summary.ts';

/** A weekly limit may take this long to reset. Work that was left for longer was probably given up. */
const WAITS_FOR_MS = 8 * DAY_MS;

const TIERS = { open: 1, finished: 2, trivial: 3, continued: 4 };

export function latestFirst<Work extends WorkSummary>(list: Work[]): Work[] {
  return list.toSorted((a, b) => b.order - a.order || b.workedAt.localeCompare(a.workedAt));
}

/** What a person most plausibly means comes first: unfinished work, then finished, then trivial, each latest first. */
export function rankWork<Work extends WorkSummary>(list: Work[]): Work[] {
  return latestFirst(list).sort((a, b) => Number(b.isHere) - Number(a.isHere) || tier(a) - tier(b));
}

/** The same for somebody who is to take work over: what another agent is still at is not waiting for them. */
export function rankForTakeOver<Work extends WorkSummary>(list: Work[]): Work[] {
  const rank = (work: Work): number => (work.isLive ? Math.max(tier(work), TIERS.finished) : tier(work));
  return latestFirst(list).sort((a, b) => rank(a) - rank(b));
}

/** The best of the recorded work, unless none is worth taking over. */
export function bestRecorded(list: PieceOfWork[]): PieceOfWork | undefined {
  const [best] = rankForTakeOver(
    list.filter(({ importNow, fromRepository }) => !importNow && !fromRepository),
  );
  return best && !best.isTrivial && !best.isContinued ? best : undefined;
}

/** Without the sessions that would have to be imported, and that recorded work has followed. */
export function contenders(list: PieceOfWork[]): PieceOfWork[] {
  const since = bestRecorded(list)?.workedAt ?? '';
  return list.filter(({ importNow, workedAt }) => !importNow || workedAt > since);
}

/** The work that has every word, that with all of them in its title first. */
export function matchWork<Work extends WorkSummary>(list: Work[], words: string): Work[] {
  const terms = foldText(words).split(/\s+/).filter(Boolean);
  const hasAll = (...texts: (string | undefined)[]): boolean => {
    const text = foldText(texts.join('\n'));
    return terms.every((term) => text.includes(term));
  };
  const ranked = rankWork(list);
  const byTitle = ranked.filter(({ title, note, stream }) => hasAll(title, note, stream));
  const byContent = ranked.filter(
    (work) => !byTitle.includes(work) && hasAll(work.title, work.stream, ...work.files, work.content()),
  );
  // These go last: a stray question about the work matches the words too, as does a session that handed it over.
  const isSlight = ({ isTrivial, isContinued }: Work): number => Number(isTrivial || isContinued);
  return [...byTitle, ...byContent].sort((a, b) => isSlight(a) - isSlight(b));
}

export function mayStillWait({ workedAt }: WorkSummary): boolean {
  return Date.now() - Date.parse(workedAt) < WAITS_FOR_MS;
}

function tier(work: WorkSummary): number {
  if (work.isContinued) return TIERS.continued;
  if (work.isTrivial) return TIERS.trivial;
  const isWaiting = isUnfinished(work) && mayStillWait(work);
  return isWaiting || work.isLive ? TIERS.open : TIERS.finished;
}
