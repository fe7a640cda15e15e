import path from 'node:path';
import { clip } from '#base/text/clip';
import { ago, count } from '#base/text/format';
import { hanging, wrap } from '#base/text/layout';
import { oneLine, quoteName } from '#base/text/quote';
import type { PieceOfWork } from '#recovery/work/piece';
import { isUnfinished, stateOf, type WorkSummary } from '#recovery/work/summary';
import { hostName } from '#session/instance';
import { stateInWords, titleOf } from '../describe-work.ts';

type Listed = WorkSummary & Partial<Pick<PieceOfWork, 'checkpoint' | 'fromRepository' | 'importNow'>>;

const MIN_ID_LENGTH = 8;
const MAX_ID_BYTES = 40;
const MAX_NAMED_FILES = 3;

export function workJson(work: Listed): Record<string, unknown> {
  return {
    session_id: work.sessionId,
    title: work.title ?? null,
    note: work.note ?? null,
    adapter: work.adapterId,
    stream: work.stream ?? null,
    worktree: work.worktree ?? null,
    worked_at: work.workedAt,
    files: work.files,
    state: stateOf(work),
    unfinished: isUnfinished(work),
    trivial: work.isTrivial,
    continued: work.isContinued,
    here: work.isHere,
    capsule_id: work.checkpoint?.capsule.capsule_id ?? null,
    recorded: !work.importNow,
    files_complete: !work.hasMoreFiles,
    from_repository: work.fromRepository ?? false,
  };
}

/** Each piece of work under the start of its session's id. A star marks the one that `harn resume` would take. */
export function sessionLines(list: Listed[], worktree: string, meant?: Listed): string[] {
  const ids = shortIds(list.map(({ sessionId }) => sessionId));
  const width = Math.max(...ids.map((id) => id.length));
  return list.flatMap((work, index) => {
    const label = `${work === meant ? '*' : ' '} ${ids[index]?.padEnd(width)}  `;
    const indent = ' '.repeat(label.length);
    const lines = [workFacts(work, worktree), ...fileNames(work)];
    return [hanging(label, titleOf(work)), ...lines.map((line) => wrap(line, indent))];
  });
}

export function workFacts(work: Listed, worktree: string): string {
  const elsewhere = work.worktree !== undefined && work.worktree !== worktree;
  const facts = [
    stateInWords(work),
    hostName(work.adapterId),
    work.stream && quoteName(work.stream),
    elsewhere && `in ${quoteName(path.relative(worktree, work.worktree ?? ''))}`,
    work.fromRepository && 'from the repository',
    work.importNow && 'not imported yet',
    ago(work.workedAt),
  ];
  return facts.filter(Boolean).join(', ');
}

export function fileNames({ files, hasMoreFiles }: Listed): string[] {
  if (files.length === 0) return [];
  const named = files.slice(-MAX_NAMED_FILES).map(quoteName);
  return [
    `${hasMoreFiles ? 'at least ' : ''}${count(files.length, 'file')}: ${[...named, ...(files.length > named.length ? ['…'] : [])].join(', ')}`,
  ];
}

/** Some hosts' ids start with the time, so two of one day may need many characters to differ. */
function shortIds(ids: string[]): string[] {
  const sorted = [...new Set(ids)].sort();
  return ids.map((id) => {
    const index = sorted.indexOf(id);
    let length = MIN_ID_LENGTH;
    const isShared = (other: string | undefined): boolean => other?.startsWith(id.slice(0, length)) ?? false;
    while (length < id.length && (isShared(sorted[index - 1]) || isShared(sorted[index + 1]))) length++;
    // A name that somebody chose reads better whole.
    return clip(oneLine(id.length <= 2 * MIN_ID_LENGTH ? id : id.slice(0, length)), MAX_ID_BYTES);
  });
}
