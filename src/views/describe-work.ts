import { clip } from '#base/text/clip';
import { ago } from '#base/text/format';
import { quoteInline, quoteName } from '#base/text/quote';
import { stateOf, type WorkSummary } from '#recovery/work/summary';
import { hostName } from '#session/instance';

const MAX_NAME_BYTES = 40;

export function titleOf({ title, note }: WorkSummary): string {
  return [title ?? 'untitled', note].filter(Boolean).join(' - ');
}

export function stateInWords(work: WorkSummary): string {
  if (work.isContinued && !work.isLive) return 'continued in another session';
  const state = stateOf(work);
  if (state === 'unknown') return 'state unknown';
  return state === 'limit' ? 'stopped by a limit' : state;
}

/** For example: `"Add retries" (<host>, main, 5 min ago, stopped by a limit)`. */
export function describeWork(work: WorkSummary): string {
  const stream = work.stream && quoteName(clip(work.stream, MAX_NAME_BYTES));
  const facts = [hostName(work.adapterId), stream, ago(work.workedAt), stateInWords(work)];
  return `${quoteInline(titleOf(work))} (${facts.filter(Boolean).join(', ')})`;
}

/** The line that says which work harn chose. A person's own session needs none. */
export function describeChoice(work: WorkSummary | undefined): string | undefined {
  if (!work || work.adapterId === null) return undefined;
  return `Work: ${describeWork(work)}, session ${quoteName(work.sessionId)}`;
}
