import path from 'node:path';
import type { HostEvent } from '#adapters/events';
import type { Scope } from '#adapters/hook-file';
import { folderOfRepositories } from '#base/project/above';
import { type Location, locate, realPath } from '#base/project/locate';
import { openProject, type Project } from '#base/project/project';
import { entry } from '#base/store/files';
import { STORE_NAME } from '#base/store/store';
import type { RunLog } from './boundary.ts';

type Place = Pick<HostEvent, 'cwd' | 'projectDirectory'>;

/** The project that an event belongs to, or undefined where nothing is to be recorded. */
export async function openHookProject(
  place: Place,
  scope: Scope,
  subprocessMs: () => number,
  log: RunLog,
  onBrokenSettings?: (project: Project) => void,
): Promise<Project | undefined> {
  const found = locateSession(place);
  const isMarked = found.gitDirectory || entry(found.root, STORE_NAME);
  if (!isMarked && !realPath(place.projectDirectory ?? place.cwd ?? '.')) {
    log.explain("skipped: the session's folder is gone");
    return undefined;
  }
  const isAnywhere = scope === 'user' && !found.gitDirectory && found.root === found.worktree;
  const location = isAnywhere ? folderOfRepositories(place.projectDirectory ?? place.cwd ?? '.') : found;
  if (!location) {
    log.explain('skipped: hooks wired with --global record only in and just above Git repositories');
    return undefined;
  }
  const project = await openProject(location, { createStore: true, subprocessMs });
  log.store = project.store;
  if (project.settingsProblem) {
    log.explain('the settings are broken: using the last valid ones, restricted');
    onBrokenSettings?.(project);
  }
  if (project.settings.checkpoints.mode !== 'off') return project;
  log.explain('skipped: checkpoints.mode is off');
  return undefined;
}

/** An agent that changes directory stays in its project, though it may move to another of its worktrees. */
function locateSession(place: Place): Location {
  const cwd = path.resolve(place.cwd ?? '.');
  const current = locate(cwd);
  if (!place.projectDirectory || place.projectDirectory === cwd) return current;
  const started = locate(path.resolve(place.projectDirectory));
  return started.root === current.root ? current : started;
}
