import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import type { ShellRun } from '#adapters/events';
import { redactCommand } from '#base/privacy/commands';
import { locate, pathWithin, projectPath } from '#base/project/locate';
import type { Project } from '#base/project/project';
import { homeDirectory } from '#base/settings/home';
import { MINUTE_MS } from '#base/text/format';
import { markTree, readRef, refFile } from '#checkout/tree-mark';
import { commandEvidence, type Surroundings } from './commands.ts';
import type { Effect, Evidence } from './schema.ts';

/** A shell run's evidence, redacted. `isLive`: it has just ended, so the checkout is as it left it. */
export function recordedEvidence(project: Project, cwd: string, run: ShellRun, isLive: boolean): Evidence[] {
  const { privacy, settings } = project;
  const folders = new Map<string, ReturnType<Surroundings['folder']>>();
  let output: string | undefined;
  const evidence = commandEvidence(
    { ...run, command: redactCommand(privacy, run.command) },
    {
      ownChecks: settings.checks,
      mayQuote: settings.privacy.record_output,
      readOutput() {
        output ??= privacy.redact(run.output);
        return output;
      },
      folder(reached) {
        const folder = folders.get(reached) ?? describeFolder(project, cwd, reached);
        folders.set(reached, folder);
        return folder;
      },
      isFolder: (reached) =>
        existsSync(`${afterCd(project.worktree, cwd, path.dirname(reached))}/${path.basename(reached)}/`),
      markTree: isLive ? () => markTree(project) : undefined,
    },
  );
  if (isLive) for (const { effects } of evidence) if (effects) addObjectIds(project, effects, run);
  return evidence;
}

function describeFolder(project: Project, cwd: string, reached: string): ReturnType<Surroundings['folder']> {
  const { worktree, root, gitDirectory, privacy } = project;
  const known = reached
    .replace(/^\$\(git rev-parse --show-toplevel\)/, () => worktree)
    .replace(/^(?:\$PWD|\$\(pwd\))/, '.')
    .replace(/^(?:~|\$HOME)(?=\/|$)/, homeDirectory);
  if (/[$`]/.test(known)) return { name: known, within: known.includes('mktemp') ? 'elsewhere' : 'unknown' };
  const directory = afterCd(worktree, cwd, known);
  const name = privacy.redact(projectPath(worktree, directory));
  if (name === '') return { name, within: 'worktree' };
  const there = locate(directory);
  const isSubmodule =
    gitDirectory && there.gitDirectory && pathWithin(path.join(gitDirectory, 'modules'), there.gitDirectory);
  if (there.worktree === worktree || isSubmodule) return { name, within: 'worktree' };
  return { name, within: there.root === root ? 'repository' : 'elsewhere' };
}

/** A host whose working directory follows the agent reports it after the `cd` has happened. */
function afterCd(worktree: string, cwd: string, target: string): string {
  const destination = path.resolve(cwd, target);
  const down = path.posix
    .normalize(`${target || '.'}/`)
    .replace(/^(?:\.\.?\/)+/, '')
    .slice(0, -1);
  const hasArrived = down ? cwd.endsWith(`/${down}`) : pathWithin(worktree, destination) === undefined;
  return hasArrived ? cwd : destination;
}

/** Names the commit or the stash entry that a line has just made, so that a view can tell what became of it. */
function addObjectIds(project: Project, effects: Effect[], { command, output }: ShellRun): void {
  const made = effects.filter(({ outcome }) => outcome === 'passed');
  const commit = made.findLast(({ key }) => /^(?:commit|history|reset|branch|stash)\b/.test(key));
  if (
    commit?.key.startsWith('commit ') &&
    !commit.commit &&
    !/\bgit (?:checkout|switch|pull|-C)/.test(command)
  )
    commit.commit = justMoved(project, 'logs/HEAD') ? readRef(project, 'HEAD')?.slice(0, 7) : undefined;
  const stash = effects.findLast(({ key }) => key.startsWith('stash'));
  const isNew = (): boolean => output.includes('Saved working directory') || justMoved(project, 'refs/stash');
  if (stash?.did === 'stashed' && isNew()) stash.stash = readRef(project, 'refs/stash');
}

function justMoved(project: Project, ref: string): boolean {
  const file = ref.startsWith('logs/')
    ? project.gitDirectory && path.join(project.gitDirectory, ref)
    : refFile(project, ref);
  const time = file ? statSync(file, { throwIfNoEntry: false })?.mtimeMs : undefined;
  return time !== undefined && Date.now() - time < MINUTE_MS;
}
