import { clip } from '#base/text/clip';
import { oneLine } from '#base/text/quote';
import { currentReport, type Work } from '#session/work';

/** What is listed, ranked and searched of one session's work, wherever it is recorded. */
export interface WorkSummary {
  sessionId: string;
  adapterId: string | null;
  /** What it was first asked for, else the message of a checkpoint. */
  title: string | undefined;
  /** The latest message of a checkpoint, if that is not the title. */
  note?: string;
  stream: string | undefined;
  /** Where that worktree is now. Undefined for work that came with the repository. */
  worktree: string | undefined;
  workedAt: string;
  /** Later work has a higher number. It is a time in milliseconds, unless the clock has stepped back. */
  order: number;
  files: string[];
  isLive: boolean;
  /** How it stands, or would if its session stopped now. */
  ending: 'finished' | 'interrupted' | 'limit';
  /** A question or two, which changed nothing. */
  isTrivial: boolean;
  /** It has left something behind: an edit, a checklist, a report or a lasting command. */
  hasTraces: boolean;
  /** Another session has taken it over. */
  isContinued: boolean;
  /** It belongs to the current stream, or was followed to it. */
  isHere: boolean;
  /** What `harn resume WORDS` searches besides the title, the stream and the files. */
  content(): string;
}

const MAX_TITLE_BYTES = 80;
const MAX_TRIVIAL_REQUESTS = 2;
const LIMIT = /limit|quota|billing/;
const QUESTION = /[?？؟]\s*$/;

export function stateOf(work: WorkSummary): 'live' | WorkSummary['ending'] {
  return work.isLive ? 'live' : work.ending;
}

export function isUnfinished({ ending, isTrivial, isContinued }: WorkSummary): boolean {
  return ending !== 'finished' && !isTrivial && !isContinued;
}

/** The part of a summary that the work itself gives. */
export function summarize(
  work: Work,
): Pick<WorkSummary, 'title' | 'note' | 'files' | 'ending' | 'isTrivial' | 'hasTraces' | 'content'> {
  const message = work.earlier_reports.findLast((report) => report.message)?.message;
  const [title, note] = [work.objective, message].flatMap((text) => (text ? asTitle(text) : []));
  const ending = endingOf(work);
  return {
    title,
    note,
    files: work.touched_files,
    ending,
    isTrivial: isTrivial(work, ending),
    hasTraces: hasTraces(work),
    content: () => textsIn(work).join('\n'),
  };
}

function asTitle(text: string): string {
  return clip(oneLine(text), MAX_TITLE_BYTES);
}

function endingOf(work: Work): WorkSummary['ending'] {
  const { failure, requests, checklist } = work;
  const written = currentReport(work.earlier_reports);
  const isLastWord = written !== undefined && written.at >= (requests.at(-1)?.at ?? '');
  const { remaining = [], next = [], blockers = [] } = (isLastWord && written.report) || {};
  if (failure) return LIMIT.test(failure) ? 'limit' : 'interrupted';
  const hasOpenSteps = [...remaining, ...next, ...blockers].length > 0;
  const isCutOff = (requests.at(-1)?.status ?? 'ended') !== 'ended';
  // The turn that only loaded the work has ended, and the request that came with it has not.
  const isOnlyLoaded =
    requests.at(-2)?.status === 'handed_over' &&
    !work.commands.some(({ at }) => at > (requests.at(-1)?.at ?? ''));
  return isCutOff || isOnlyLoaded || hasOpenSteps || checklist.some(({ status }) => status !== 'completed')
    ? 'interrupted'
    : 'finished';
}

export function isQuestion(text: string): boolean {
  return QUESTION.test(text);
}

function hasTraces({ touched_files, checklist, earlier_reports, commands }: Work): boolean {
  const traces = [
    touched_files,
    checklist,
    earlier_reports,
    commands.filter(({ kind }) => kind === 'effect'),
  ];
  return traces.some((list) => list.length > 0);
}

function isTrivial(work: Work, ending: WorkSummary['ending']): boolean {
  const { requests } = work;
  if (hasTraces(work) || requests.length > MAX_TRIVIAL_REQUESTS) return false;
  // An instruction that was cut off before its first edit is still work to be done.
  return ending === 'finished' || requests.every(({ text }) => isQuestion(text));
}

/** Every text that somebody wrote or ran, without the names and states that label them. */
function textsIn(value: unknown, key = ''): string[] {
  if (typeof value === 'string')
    return /^(?:at|status|kind|outcome|scope|last_\w+|\w*id)$/.test(key) ? [] : [value];
  if (!value || typeof value !== 'object') return [];
  return Object.entries(value).flatMap(([name, each]) => (name === 'pins' ? [] : textsIn(each, name)));
}
