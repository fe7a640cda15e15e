import { statSync } from 'node:fs';
import path from 'node:path';
import { unless } from '#base/errors';
import type { Project } from '#base/project/project';
import { readRegularFile } from '#base/store/files';
import { detachedStream, streamFromFiles } from './stream.ts';

/** A stream whose work went on under the current one. */
export interface EarlierStream {
  stream: string;
  /** Work that it got after this time stayed there. */
  until: number;
  /** It is the same branch under an earlier name. Otherwise the current one was started from it. */
  isRenamed: boolean;
  /** The commit at which the current one left it. */
  leftAt?: string;
}

const MAX_LOG_BYTES = 64 * 1024;
const MAX_STREAMS = 8;
const LOG_LINE = /^(\w+) (\w+) .*? (\d+) [+-]\d{4}\t(.*)$/gm;

interface Move {
  from: string;
  to: string;
  /** Git logs whole seconds. This is the end of that second. */
  at: number;
  message: string;
}

/** The branch's earlier names, and the branches that it was started from in this worktree, from Git's reflogs. */
export function earlierStreams(project: Project, current: string): EarlierStream[] {
  const { gitDirectory } = project;
  if (!gitDirectory || process.env.HARN_STREAM || project.settings.stream) return [];
  const isLinked = project.root !== project.worktree;
  const common = isLinked ? path.dirname(path.dirname(gitDirectory)) : gitDirectory;
  const checkouts = readLog(path.join(gitDirectory, 'logs', 'HEAD'), -MAX_LOG_BYTES);
  const found: EarlierStream[] = [];
  const add = (name: string, until: number, isRenamed: boolean, leftAt?: string): void =>
    void found.push({ stream: streamFromFiles(project, name) ?? name, until, isRenamed, leftAt });

  for (let branch = current, until = Number.POSITIVE_INFINITY; found.length < MAX_STREAMS; ) {
    const file = path.join(common, 'logs', 'refs', 'heads', branch);
    const log = readLog(file, -MAX_LOG_BYTES);
    const names = [branch];
    for (const { message, at } of log) {
      const name = /^Branch: renamed refs\/heads\/(\S+) to /.exec(message)?.[1];
      if (name) add(name, Math.min(at, until), branch === current);
      if (name) names.push(name);
    }
    const parent = startedFrom(checkouts, names);
    if (!parent || !log[0] || parent.name === current || found.some(({ stream }) => stream === parent.name))
      break;
    // `git switch -c new main` starts from main, wherever it is typed.
    const start = /^branch: Created from (?:refs\/heads\/)?(\S+)$/.exec(log[0].message)?.[1];
    if (start && start !== 'HEAD' && start !== parent.name) break;
    until = Math.min(until, log[0].at, log.length === 1 ? statSync(file).mtimeMs : until);
    branch = parent.name;
    add(branch, until, false, log[0].to);
  }
  return found;
}

/** Where the worktree stood when it first went to the branch, if it went there without a change of commit. */
function startedFrom(checkouts: Move[], names: string[]): { name: string } | undefined {
  for (const { from, to, message } of checkouts) {
    const [, left, entered] = /^checkout: moving from (\S+) to (\S+)$/.exec(message) ?? [];
    if (!left || !entered || !names.includes(entered) || names.includes(left)) continue;
    if (from !== to) return undefined;
    return { name: left === from ? detachedStream(from) : left };
  }
  return undefined;
}

function readLog(file: string, from: number): Move[] {
  const text = unless(['not_a_file', 'EACCES', 'ELOOP', 'ENAMETOOLONG'], () =>
    readRegularFile(file, { from, followLinks: true })?.toString(),
  );
  return [...(text ?? '').matchAll(LOG_LINE)].map(([, old = '', to = '', seconds, message = '']) => ({
    from: old,
    to,
    at: (Number(seconds) + 1) * 1000,
    message,
  }));
}
