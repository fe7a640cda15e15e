import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { homeDirectory } from './home.ts';
import { SETTINGS_FILE, type Settings, TRANSCRIPT_LEVELS } from './settings.ts';

const GIT_MS = 2000;

/** The level that the last file to name one asks for. `full` counts only in a file that is the user's own. */
export function chosenTranscript(asked: { file: string; level: unknown }[]): Settings['transcript'] {
  const allowed = asked.filter(({ file, level }) => level !== 'full' || isOwnSettings(file));
  const levels = allowed.flatMap(({ level }) => TRANSCRIPT_LEVELS.filter((known) => known === level));
  return levels.at(-1) ?? 'off';
}

/**
 * In the home folder, or known by Git to be untracked. Outside Git a file may have come with a download.
 * Settings are loaded before there is a project to run Git through, and this answer is cached with them.
 */
export function isOwnSettings(file: string): boolean {
  const cwd = path.dirname(file);
  if (cwd === homeDirectory()) return true;
  const env = {
    ...process.env,
    GIT_DIR: undefined,
    GIT_INDEX_FILE: undefined,
    GIT_LITERAL_PATHSPECS: undefined,
  };
  const args = ['-c', 'core.fsmonitor=false', 'ls-files', '--', `:(icase)${SETTINGS_FILE}`];
  const { status, stdout } = spawnSync('git', args, {
    cwd,
    env,
    stdio: ['ignore', 'pipe', 'ignore'],
    timeout: GIT_MS,
  });
  return status === 0 && stdout.length === 0;
}
