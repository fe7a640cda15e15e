import { clip } from '#base/text/clip';
import { oneLine } from '#base/text/quote';
import type { Work } from '#session/work';
import { type Activity, type Ending, endingOf } from './ending.ts';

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
  /** Only a part of its host's transcript was read, so `files` may not be all. */
  hasMoreFiles?: boolean;
  /** Its host's transcript was not read at all, so `ending` is not known. */
  isUnread?: boolean;
  isLive: boolean;
  /** How it stands, or would if its session stopped now. */
  ending: Ending;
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
const QUESTION =
  /[?？؟]\s*$|^(?:what|why|how|where|who|which|is|are|does|explain|describe|tell me|show me|hi|hello|hey)\b(?!-)/i;
const POLITE_INSTRUCTION = /^(?:please|(?:can|could|would|will) (?:you|we))\b/i;

export function stateOf(work: WorkSummary): 'live' | 'unknown' | WorkSummary['ending'] {
  if (work.isUnread) return 'unknown';
  return work.isLive ? 'live' : work.ending;
}

export function isUnfinished({ ending, isTrivial, isContinued }: WorkSummary): boolean {
  return ending !== 'finished' && !isTrivial && !isContinued;
}

/** The part of a summary that the work itself gives. */
export function summarize(
  work: Work,
  activity: Activity = {},
): Pick<WorkSummary, 'title' | 'note' | 'files' | 'ending' | 'isTrivial' | 'hasTraces' | 'content'> {
  const message = work.earlier_reports.findLast((report) => report.message)?.message;
  const [title, note] = [work.objective, message].flatMap((text) => (text ? asTitle(text) : []));
  const ending = endingOf(work, activity);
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

export function asTitle(text: string): string {
  return clip(oneLine(text), MAX_TITLE_BYTES);
}

export function isQuestion(text: string): boolean {
  return QUESTION.test(text) && !POLITE_INSTRUCTION.test(text);
}

function hasTraces({ touched_files, checklist, earlier_reports, commands, mcp_calls = [] }: Work): boolean {
  const traces = [
    touched_files,
    checklist,
    earlier_reports,
    mcp_calls,
    commands.filter(({ kind }) => kind === 'effect'),
  ];
  return traces.some((list) => list.length > 0);
}

function isTrivial(work: Work, ending: Ending): boolean {
  const { requests, commands, read_files = [] } = work;
  if (hasTraces(work) || requests.length > MAX_TRIVIAL_REQUESTS) return false;
  // Real work shows two of three signs: the user gave an instruction, it was cut off, the agent looked into it.
  const signs = [
    requests.some(({ text }) => text !== '' && !isQuestion(text)),
    ending !== 'finished',
    commands.length + read_files.length > 0,
  ];
  return signs.filter(Boolean).length < 2;
}

/** Every text that somebody wrote or ran, without the names and states that label them. */
function textsIn(value: unknown, key = ''): string[] {
  if (typeof value === 'string')
    return /^(?:at|status|kind|outcome|scope|last_\w+|\w*id)$/.test(key) ? [] : [value];
  if (!value || typeof value !== 'object') return [];
  return Object.entries(value).flatMap(([name, each]) => (name === 'pins' ? [] : textsIn(each, name)));
}
