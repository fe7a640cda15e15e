import path from 'node:path';
import { holdsMachinePaths } from '#base/edits/our-command';
import type { Plan } from '#base/edits/plan';
import { resolveLinks } from '#base/edits/user-files';
import { commonDirectory, type Location, pathWithin } from '#base/project/locate';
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
  return new Set(await listFiles(project, pinnedFiles(plan), ['--cached']));
}

/** Those of the files that Git tracks, or that `git add -A` would add. */
export function visibleToGit(project: Project, files: string[]): Promise<string[]> {
  return listFiles(project, files.map(resolveLinks), ['--cached', '--others', '--exclude-standard']);
}

async function listFiles(project: Project, files: string[], flags: string[]): Promise<string[]> {
  const found: string[] = [];
  for (const [worktree, names] of project.gitDirectory ? byWorktree(project, files) : []) {
    const args = ['ls-files', '-z', ...flags, '--', ...names.map((name) => `:(literal)${name}`)];
    // Without a working Git, nothing can be committed here either.
    const listed = (await git(project, args, worktree).catch(() => '')).toString();
    for (const name of listed.split('\0').filter(Boolean)) found.push(path.join(worktree, name));
  }
  return found;
}

/** Keeps a block of `info/exclude`, which is never committed, listing the files that hold this machine's paths. */
export function planExclusions(plan: Plan, location: Location): void {
  const common = commonDirectory(location);
  if (!common) return;
  const file = path.join(common, 'info', 'exclude');
  const planned = [...byWorktree(location, pinnedFiles(plan)).values()].flat();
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

function pinnedFiles({ outcomes }: Plan): string[] {
  return [...outcomes].filter(([, text]) => holdsMachinePaths(text ?? '')).map(([file]) => file);
}

/** Each file's name within the innermost worktree that holds it. */
function byWorktree(location: Location, files: string[]): Map<string, string[]> {
  const worktrees = everyWorktree(location)
    .map(({ worktree }) => worktree)
    .sort((a, b) => b.length - a.length);
  const found = new Map<string, string[]>();
  for (const file of files) {
    const worktree = worktrees.find((each) => pathWithin(each, file));
    if (worktree) found.set(worktree, [...(found.get(worktree) ?? []), pathWithin(worktree, file) ?? '']);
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
