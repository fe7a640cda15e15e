import { foldText } from '#base/text/fold';
import { DAY_MS } from '#base/text/format';
import { isUnfinished, type WorkSummary } from './summary.ts';

/** A weekly limit may take this long to reset. Work that was left for longer was probably given up. */
const WAITS_FOR_MS = 8 * DAY_MS;

export function latestFirst<Work extends WorkSummary>(list: Work[]): Work[] {
  return list.toSorted((a, b) => b.order - a.order || b.workedAt.localeCompare(a.workedAt));
}

/** What a person most plausibly means comes first: unfinished work, then finished, then trivial, each latest first. */
export function rankWork<Work extends WorkSummary>(list: Work[]): Work[] {
  return latestFirst(list).sort((a, b) => Number(b.isHere) - Number(a.isHere) || tier(a) - tier(b));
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
  // A stray question about some work has its words too, and so has the session that it was taken over from.
  const isSlight = ({ isTrivial, isContinued }: Work): number => Number(isTrivial || isContinued);
  return [...byTitle, ...byContent].sort((a, b) => isSlight(a) - isSlight(b));
}

function tier(work: WorkSummary): number {
  if (work.isContinued) return 4;
  if (work.isTrivial) return 3;
  const isWaiting = isUnfinished(work) && Date.now() - Date.parse(work.workedAt) < WAITS_FOR_MS;
  return isWaiting || work.isLive ? 1 : 2;
}
