import path from 'node:path';
import type { Scope } from '../../adapters/hook-file.ts';
import type { Places } from '../../adapters/host-setup.ts';
import { type Location, worktreesOfStore } from '../base/project/locate.ts';
import { homeDirectory } from '../base/settings/home.ts';

/** Where `init` puts something that hosts look for in the worktree that they run in. */
export function placeFor(places: Places, scope: Scope, { worktree }: Location): string {
  return scope === 'user' ? places.user(homeDirectory(), process.env) : path.join(worktree, places.project);
}

/** Wherever `init` may have put it, in any worktree. */
export function everyPlaceFor(places: Places, scope: Scope, location: Location): string[] {
  return [...new Set(everyWorktree(location).map((each) => placeFor(places, scope, each)))];
}

export function everyWorktree(location: Location): Location[] {
  const worktrees = [location.worktree, location.root, ...worktreesOfStore(location.root)];
  return worktrees.map((worktree) => ({ ...location, worktree }));
}
