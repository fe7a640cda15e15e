import path from 'node:path';
import type { Project } from '#base/project/project';
import { homeDirectory } from '#base/settings/home';
import { parseSettings } from '#base/settings/parse';
import { SETTINGS_FILE, type Settings } from '#base/settings/settings';
import { isOwnSettings } from '#base/settings/transcript-choice';
import { decodeText, readRegularFile } from '#base/store/files';
import { settingsFile, withSettings } from './settings-edit.ts';
import type { Setup, Target } from './setup.ts';

export interface TranscriptChoice extends Pick<Target, 'scope'> {
  transcript: Settings['transcript'];
  team?: boolean;
}

/** Writes the level where it takes effect. `full` never goes in a file that is shared. */
export function planTranscript(
  { plan, notices, warnings }: Setup,
  project: Project,
  choice: TranscriptChoice,
): void {
  const { transcript, scope, team } = choice;
  const projectFile = settingsFile(project, 'project');
  const isShared = scope === 'project' && transcript === 'full' && (team || !isOwnSettings(projectFile));
  const file = settingsFile(project, isShared ? 'user' : scope);
  if (isShared)
    notices.push(
      'Only your own settings can turn on `transcript: full`, so it is set there, for all your projects.',
    );
  else if (transcript === 'full' && path.dirname(file) !== homeDirectory())
    notices.push(
      `Keep ${SETTINGS_FILE} out of Git: \`transcript: full\` does not count in a committed file.`,
    );
  const overriding = file === projectFile ? undefined : levelIn(projectFile);
  if (overriding && overriding !== transcript && (overriding !== 'full' || isOwnSettings(projectFile)))
    warnings.push(`this project's ${SETTINGS_FILE} sets transcript: ${overriding}, which wins here.`);
  if (levelIn(file) !== transcript)
    plan.edit(file, `transcript: ${transcript}`, (text) => withSettings(text, file, { transcript }));
}

/** Whether no settings file names a level. */
export function isTranscriptUndecided(project: Project): boolean {
  return !levelIn(settingsFile(project, 'user')) && !levelIn(settingsFile(project, 'project'));
}

/** Whether the project's file asks for `full` without the right to. */
export function isFullIgnored(project: Project): boolean {
  return project.settings.transcript !== 'full' && levelIn(settingsFile(project, 'project')) === 'full';
}

function levelIn(file: string): unknown {
  const bytes = readRegularFile(file, { followLinks: true });
  return bytes && parseSettings(decodeText(bytes, file), file).values.transcript;
}
