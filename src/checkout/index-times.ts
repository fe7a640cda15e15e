import { HarnError } from '#base/errors';
import type { Project } from '#base/project/project';
import { git } from './git.ts';
import { splitRecords } from './status.ts';

/** A file's mode and name, its change time in seconds when the index last saw it, and its flags. */
const ENTRY = /(\d+) [^\t]+\t([^\0]+)\0 {2}ctime: (\d+):.*\n.*\n.*\n.*\n.*flags: (\w+)\n/y;
const SUBMODULE_MODE = '160000';
/** The files whose times differ from the index's, whatever their content and the user's settings. */
const STAT_CHANGED = [
  ...['-c', 'core.trustctime=true', '-c', 'core.checkStat=default'],
  ...['diff-files', '-z', '--name-only', '--no-renames', '--ignore-submodules=all'],
];

/**
 * Splits the tracked files into those that are sure not to have changed since `from`, and the rest. Git compares change
 * times with its index many times faster than Node can read them.
 */
export async function trackedSince(
  project: Project,
  from: number,
): Promise<{ older: string[]; uncertain: string[] }> {
  const [listing, differing] = await Promise.all([
    git(project, ['ls-files', '-z', '--stage', '--debug']),
    git(project, STAT_CHANGED),
  ]);
  const text = listing.toString('latin1');
  const changed = new Set(splitRecords(differing));
  // Git may compare only whole seconds.
  const second = Math.floor(from / 1000);
  const older: string[] = [];
  const uncertain: string[] = [];
  for (ENTRY.lastIndex = 0; ENTRY.lastIndex < text.length; ) {
    const match = ENTRY.exec(text);
    if (!match) throw new HarnError('subprocess_failed', 'Git listed its index in an unknown form');
    const name = match[2] ?? '';
    // A flag can tell Git not to look at a file.
    const isCompared = match[1] !== SUBMODULE_MODE && match[4] === '0';
    (isCompared && Number(match[3]) < second && !changed.has(name) ? older : uncertain).push(name);
  }
  return { older, uncertain };
}
