import path from 'node:path';
import type { EventDetail } from '#adapters/events';
import type { About, TranscriptEvent } from '#adapters/transcripts/contract';
import { locate, pathWithin } from '#base/project/locate';
import type { Project } from '#base/project/project';

const WINDOWS_PATH = /^(?:\\\\\?\\)?([a-z]):[\\/]|^\\\\/i;

/** The worktree of this project that a folder belongs to. A repository inside the project is another project. */
export function worktreeAt({ root, gitDirectory }: Project, folder: string): string | undefined {
  if (!path.isAbsolute(folder)) return undefined;
  const location = locate(folder);
  if (location.root === root) return location.worktree;
  return !gitDirectory && !location.gitDirectory && pathWithin(root, folder) !== undefined ? root : undefined;
}

/** Says where a session's events happened, be that in this project or in a copy of it on another system. */
export class Places {
  /** The worktree here that the session last worked in. */
  worktree: string;
  private readonly views = new Map<string, { project: Project; isLocal: boolean }>();

  constructor(
    private readonly project: Project,
    private readonly about: About,
  ) {
    this.worktree = project.worktree;
  }

  /** The event with paths of this system's kind, and the project with its top where the event had it. */
  settle(event: TranscriptEvent): { project: Project; event: TranscriptEvent } {
    const start = this.about.cwd ?? event.cwd ?? this.project.worktree;
    const local = WINDOWS_PATH.test(start) && path.sep === '/' ? fromWindows : (file: string) => file;
    const cwd = path.resolve(local(start), local(event.cwd ?? '.'));
    const view = this.views.get(cwd) ?? this.view(cwd, local(start), local(this.about.root ?? ''));
    this.views.set(cwd, view);
    if (view.isLocal && !event.agentId) this.worktree = view.project.worktree;
    return { project: view.project, event: { ...event, cwd, detail: withPaths(event.detail, local) } };
  }

  private view(cwd: string, start: string, root: string): { project: Project; isLocal: boolean } {
    const home = worktreeAt(this.project, start);
    const worktree = home ? (worktreeAt(this.project, cwd) ?? home) : root || this.foreignTop(start);
    return { project: { ...this.project, worktree }, isLocal: home !== undefined };
  }

  /** A session elsewhere may have been started in a subdirectory, which shows only if the project has the same name. */
  private foreignTop(start: string): string {
    const names = start.split(path.sep);
    const index = names.lastIndexOf(path.basename(this.project.root));
    return index < 0 ? start : names.slice(0, index + 1).join(path.sep);
  }
}

function fromWindows(file: string): string {
  return file
    .replace(WINDOWS_PATH, (_, drive = '') => `/${drive && `${drive.toUpperCase()}:/`}`)
    .replaceAll('\\', '/');
}

function withPaths(detail: EventDetail, local: (file: string) => string): EventDetail {
  const moved = <Action extends { type: string }>(action: Action): Action =>
    'paths' in action && Array.isArray(action.paths) ? { ...action, paths: action.paths.map(local) } : action;
  if (detail.type === 'actions') return { ...detail, actions: detail.actions.map(moved) };
  return detail.type === 'tool' && detail.action ? { ...detail, action: moved(detail.action) } : detail;
}
