import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { loadPrivacy, type Privacy } from '../privacy/privacy.ts';
import { loadSettings } from '../settings/load.ts';
import type { Settings } from '../settings/settings.ts';
import { entry, ifPossible } from '../store/files.ts';
import { Store } from '../store/store.ts';
import { repositoriesBelow } from './above.ts';
import { CHECKOUT_NOTE, type Location, locate, notedCheckout } from './locate.ts';

/** What every operation works on. Open one per hook run, command or tool call. */
export interface Project extends Location {
  store: Store;
  settings: Settings;
  settingsProblem: string | null;
  privacy: Privacy;
  /** How long one `git` or `jj` call may take, from now. */
  subprocessMs(): number;
}

interface OpenOptions {
  createStore?: boolean;
  subprocessMs?: () => number;
}

const COMMAND_SUBPROCESS_MS = 10_000;

export async function openProject(location: Location, options: OpenOptions = {}): Promise<Project> {
  const store = new Store(location.root);
  store.spare.mend();
  if (options.createStore) store.makeDirectory('.');
  noteCheckout(location);
  const below = location.gitDirectory ? [] : repositoriesBelow(location.worktree);
  const { settings, problem } = await loadSettings(store, location.worktree, below);
  const privacy = await loadPrivacy(settings.privacy, [location.worktree, location.root]);
  return {
    ...location,
    store,
    settings,
    settingsProblem: problem && privacy.redact(problem),
    privacy,
    subprocessMs: options.subprocessMs ?? (() => COMMAND_SUBPROCESS_MS),
  };
}

/** The same project as seen from a recorded worktree, if that is still one of its own. */
export async function projectAt(project: Project, worktree: string | undefined): Promise<Project> {
  if (!worktree || worktree === project.worktree) return project;
  const location = locate(worktree);
  const isOwn = location.root === project.root && location.worktree === worktree;
  return isOwn ? openProject(location, { subprocessMs: project.subprocessMs }) : project;
}

/** Tells a separate Git directory where its main checkout is, so that linked worktrees find the store there. */
function noteCheckout({ worktree, root, gitDirectory }: Location): void {
  if (!gitDirectory || root !== worktree || path.dirname(gitDirectory) === worktree) return;
  // A bare repository has no index, and a worktree that its repository disowns has a `commondir`.
  if (notedCheckout(gitDirectory) || !entry(gitDirectory, 'index') || entry(gitDirectory, 'commondir'))
    return;
  const note = path.join(gitDirectory, CHECKOUT_NOTE);
  ifPossible(() => {
    mkdirSync(path.dirname(note), { recursive: true });
    writeFileSync(note, worktree);
  });
}
