import type { Project } from '#base/project/project';
import { byteLength } from '#base/text/clip';
import { changesFrom, type RecentChanges } from '#checkout/changed-since';
import type { Snapshot } from '#checkout/snapshot';
import { hasClockSteppedBack, type TreeMark } from '#checkout/tree-mark';
import type { Since } from '#session/evidence/schema';
import { editsAfter } from '#session/journal/edits-since';
import type { Edit } from '#session/journal/state';
import type { Command } from '#session/work';

const MAX_NAMES = 3;
const MAX_NAMES_BYTES = 80;

/** Says of each check whether the tree that it ran on is still the one here. "Unchanged" needs proof. */
export async function withAges(
  project: Project,
  commands: Command[],
  edits: Edit[],
  live: Snapshot,
  started?: Promise<RecentChanges | string>,
): Promise<Command[]> {
  const here = project.store.hash(project.worktree);
  const changes =
    live.state === 'unknown' ? live.reason : await (started ?? readChanges(project, commands, live));
  return commands.map((command) => {
    const { kind, did_not_run, mark } = command;
    if (kind !== 'check' || did_not_run) return command;
    const isHere = mark?.worktree === here;
    const found = isHere && typeof changes !== 'string' ? changedAfter(mark, changes) : undefined;
    const recorded = editsAfter(command, edits).map(({ path }) => path);
    const edited_since = found?.files.length || (command.edited_since ?? 0);
    const head = live.state === 'known' ? live.head : undefined;
    const moved = isHere &&
      mark.head &&
      head !== undefined &&
      mark.head !== head && { head_moved: true as const };
    const aged = (since: Since): Command => ({ ...command, edited_since, since: { ...since, ...moved } });

    if (edited_since > 0)
      return aged({ state: 'changed', paths: named(project, found?.files.length ? found.files : recorded) });
    if (found?.emptied.length) return aged({ state: 'changed', paths: named(project, found.emptied) });
    if (!mark) return aged({ state: 'unknown' });
    if (!isHere) return aged({ state: 'unknown', reason: 'it ran in another folder' });
    if (typeof changes === 'string') return aged({ state: 'unknown', reason: changes });
    if (hasClockSteppedBack(mark) || Date.parse(command.at) > Date.now() + 1000)
      return aged({ state: 'unknown', reason: 'the clock was set back' });
    if (changes.isPartial)
      return aged({ state: 'unknown', reason: 'there are too many untracked files to look at' });
    return aged(found?.doubt ? { state: 'unknown', reason: found.doubt } : { state: 'unchanged' });
  });
}

/** The changes after the earliest mark, or why they cannot be known. */
export async function readChanges(
  project: Project,
  commands: Command[],
  live: Snapshot | Promise<Snapshot>,
): Promise<RecentChanges | string> {
  const here = project.store.hash(project.worktree);
  const times = commands.flatMap(({ mark }) => (mark?.worktree === here ? mark.time : []));
  if (times.length === 0 || !project.gitDirectory) return { files: [], folders: [] };
  return changesFrom(project, Math.min(...times), live).catch(project.privacy.reasonFor);
}

function changedAfter(
  { time }: TreeMark,
  { files, folders }: RecentChanges,
): { files: string[]; emptied: string[]; doubt?: string } {
  const touched = folders.filter((folder) => folder.time > time);
  // Where a folder has gained an entry, a file that is missing from it may have gone before the check.
  const emptied = touched.filter(({ lastBirth }) => lastBirth <= time);
  const written = files.filter((file) => file.time > time).sort((a, b) => b.time - a.time);
  const isTied = [...files, ...folders].some((each) => each.time === time);
  return {
    files: [...written.map(({ name }) => name), ...emptied.flatMap(({ missing }) => missing)],
    emptied: emptied.map(({ name }) => `${name}/`),
    doubt:
      touched.length > 0
        ? 'no file was edited, but one may have been removed'
        : isTied
          ? 'a file changed as it ended'
          : undefined,
  };
}

/** The first few that may be shown, as far as they are short. */
function named({ privacy }: Project, paths: string[]): string[] {
  const shown = paths
    .slice(0, MAX_NAMES)
    .filter((path) => path === './' || !privacy.excludes(path))
    .map(privacy.redact);
  return shown.filter((_, index) => byteLength(shown.slice(0, index + 1).join(', ')) <= MAX_NAMES_BYTES);
}
