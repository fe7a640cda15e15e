import type { Project } from '#base/project/project';
import { sessionFiles } from '#base/store/layout';
import { STORE_NAME } from '#base/store/store';
import { git } from './git.ts';
import { decodeName } from './status.ts';

const IN_STORE = new RegExp(`^\\${STORE_NAME}(?:/|$)`, 'i');
const trackedByProject = new WeakMap<Project, Promise<string[]>>();

/** Whether Git tracks any of these store files or folders. Those came with the repository, not from this user. */
export async function isTracked(project: Project, names: string[]): Promise<boolean> {
  const tracked = await trackedStoreFiles(project);
  const contains = (outer: string, inner: string): boolean => `${inner}/`.startsWith(`${outer}/`);
  return names.some((name) => {
    const file = `${STORE_NAME}/${name}`;
    // A tracked folder above it is a submodule.
    return tracked.some((other) => contains(file, other) || contains(other, file));
  });
}

export function isSessionTracked(project: Project, sessionId: string): Promise<boolean> {
  return isTracked(project, [sessionFiles(project.store, sessionId).directory]);
}

/** Spares a process, for a caller that is listing the whole index anyway. */
export function shareTrackedFiles(project: Project, names: Promise<string[]>): void {
  if (project.worktree !== project.root || trackedByProject.has(project)) return;
  const inStore = names.then(
    (all) => all.filter((name) => IN_STORE.test(name)).map((name) => decodeName(name).toLowerCase()),
    () => listTrackedStoreFiles(project).catch(() => []),
  );
  trackedByProject.set(project, inStore);
}

/** Empty if Git cannot say. */
export function trackedStoreFiles(project: Project): Promise<string[]> {
  const tracked = trackedByProject.get(project) ?? listTrackedStoreFiles(project).catch(() => []);
  trackedByProject.set(project, tracked);
  return tracked;
}

/** Paths from the top of the main checkout, in lower case. Fails if Git cannot say. */
export async function listTrackedStoreFiles(project: Project): Promise<string[]> {
  if (!project.gitDirectory) return [];
  const output = await git(project, ['ls-files', '-z', '--', `:(icase)${STORE_NAME}`], project.root);
  return output.toString().toLowerCase().split('\0').filter(Boolean);
}
