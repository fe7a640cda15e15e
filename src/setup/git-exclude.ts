import path from 'node:path';
import { holdsMachinePaths } from '#base/edits/our-command';
import type { Plan } from '#base/edits/plan';
import { type Location, pathWithin, readGitFile } from '#base/project/locate';
import type { Project } from '#base/project/project';
import { readRegularFile } from '#base/store/files';
import { git } from '#checkout/git';
import { everyWorktree } from './places.ts';

const BEGIN =
  "# harn: these hold this machine's paths. `harn init --team` writes entries that can be committed.";
const END = '# harn: end';
const BLOCK = /^# harn: these hold.*\r?\n((?:.*\r?\n)*?)# harn: end(?:\r?\n|$)/m;
const SKILL_FILE = /SKILL\.md$/;

/** The planned files that would hold this machine's paths although Git tracks them. */
export async function trackedWithMachinePaths(project: Project, plan: Plan): Promise<Set<string>> {
  const tracked = new Set<string>();
  const pinned = pinnedFiles(project, plan);
  for (const [worktree, names] of project.gitDirectory ? pinned : []) {
    const pathspecs = names.map((name) => `:(literal)${name}`);
    // Without a working Git, nothing can be committed here either.
    const listed = await git(project, ['ls-files', '-z', '--', ...pathspecs], worktree).catch(() => '');
    for (const name of listed.toString().split('\0').filter(Boolean)) tracked.add(path.join(worktree, name));
  }
  return tracked;
}

/** Keeps a block of `info/exclude`, which is never committed, listing the files that hold this machine's paths. */
export function planExclusions(plan: Plan, location: Location): void {
  const { gitDirectory } = location;
  if (!gitDirectory) return;
  const common = path.resolve(gitDirectory, readGitFile(path.join(gitDirectory, 'commondir')) ?? '.');
  const file = path.join(common, 'info', 'exclude');
  const planned = [...pinnedFiles(location, plan).values()].flat();
  const { outcomes } = plan;
  const isStillPinned = (name: string): boolean =>
    everyWorktree(location).some(({ worktree }) => {
      const each = path.join(worktree, name);
      const text = outcomes.has(each) ? outcomes.get(each) : readRegularFile(each, { followLinks: true });
      return holdsMachinePaths(text?.toString() ?? '');
    });
  plan.vouchFor(file);
  plan.edit(file, "keep files with this machine's paths out of Git", (text) => {
    const listed = BLOCK.exec(text ?? '')?.[1]?.match(/^\/.+/gm) ?? [];
    const names = new Set([...listed.map(nameOf).filter(isStillPinned), ...planned]);
    const block = names.size > 0 ? [BEGIN, ...[...names].map(patternOf), END, ''].join('\n') : '';
    if (text && BLOCK.test(text)) return text.replace(BLOCK, () => block);
    return block ? `${text ?? ''}${text && !text.endsWith('\n') ? '\n' : ''}${block}` : text;
  });
}

/** By the innermost worktree that holds them. */
function pinnedFiles(location: Location, plan: Plan): Map<string, string[]> {
  const worktrees = everyWorktree(location)
    .map(({ worktree }) => worktree)
    .sort((a, b) => b.length - a.length);
  const found = new Map<string, string[]>();
  for (const [file, text] of plan.outcomes) {
    const worktree = worktrees.find((each) => pathWithin(each, file));
    if (worktree && holdsMachinePaths(text ?? ''))
      found.set(worktree, [...(found.get(worktree) ?? []), pathWithin(worktree, file) ?? '']);
  }
  return found;
}

/** A skill's whole folder is listed, since its other files are of no use alone. */
function patternOf(name: string): string {
  return `/${name.replace(SKILL_FILE, '').replace(/[\\*?[ ]/g, '\\$&')}`;
}

function nameOf(pattern: string): string {
  return pattern.slice(1).replace(/\\(.)/g, '$1').replace(/\/$/, '/SKILL.md');
}
