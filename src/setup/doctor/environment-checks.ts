import { errorMessage } from '#base/errors';
import { findOnPath } from '#base/installation';
import type { Project } from '#base/project/project';
import { recordingUnder, SETTINGS_FILE } from '#base/settings/settings';
import { LAYOUT } from '#base/store/layout';
import { STORE_NAME } from '#base/store/store';
import { count } from '#base/text/format';
import { gitText, gitVersionProblem } from '#checkout/git';
import { trackedStoreFiles } from '#checkout/tracked';
import { isDisabled } from '#runner/arguments';
import { platformProblem } from '../platform.ts';
import { isFullIgnored } from '../transcript-setting.ts';
import { type Check, ok, problem, someOf, warning } from './check.ts';

const MEANT_FOR_GIT = new RegExp(`^${STORE_NAME}/(?:\\.gitignore|${LAYOUT.shared}/[^/]+\\.json)$`);

export function settingsChecks(project: Project): Check[] {
  const { settings, settingsProblem } = project;
  if (settingsProblem) {
    const remedy = `Correct that file. Until then ${recordingUnder(settings)}, and nothing is pruned.`;
    return [problem('settings', settingsProblem, remedy)];
  }
  if (settings.checkpoints.mode !== 'off' && isFullIgnored(project)) {
    const message = `\`transcript: full\` in ${SETTINGS_FILE} does not count, since that file may have come with the project.`;
    return [warning('settings', message, 'Run `harn init --transcript full`, if you want it.')];
  }
  if (settings.checkpoints.mode !== 'off') return [ok('settings', 'Settings are valid.')];
  const remedy = `Set checkpoints.mode to script in ${SETTINGS_FILE}, or remove that key.`;
  return [problem('mode_off', 'checkpoints.mode is off, so the hooks record nothing.', remedy)];
}

export function environmentChecks(): Check[] {
  const checks: Check[] = [];
  const unsupported = platformProblem();
  if (unsupported) checks.push(problem('platform', unsupported, 'Install it there with `harn init`.'));
  if (isDisabled()) {
    const message = 'HARN_DISABLE is set, so every hook of a host started from this shell does nothing.';
    checks.push(problem('disabled', message, 'Run `unset HARN_DISABLE` and start the host again.'));
  }
  if (!findOnPath('harn')) {
    const message = '`harn` is not on PATH. Hooks do not need it, and agents are given its full path.';
    checks.push(warning('path', message, "Run `npm link` in harn's checkout, or add its command to PATH."));
  }
  return checks;
}

export async function gitChecks(project: Project): Promise<Check[]> {
  if (!project.gitDirectory) {
    const message = 'This is not a Git repository, so Git cannot tell what changed since a checkpoint.';
    return [warning('git', message, 'Run `git init`, if you want that.')];
  }
  const tooOld = await gitVersionProblem(project);
  if (tooOld)
    return [problem('git', `${tooOld}, so checkpoints do not record the checkout.`, 'Upgrade Git.')];
  try {
    await gitText(project, ['rev-parse', '--git-dir']);
  } catch (error) {
    const cause = findOnPath('git') ? errorMessage(error) : 'there is no git on PATH';
    const message = `Git does not work here (${cause}). Checkpoints record the checkout as unknown, and nothing is pruned.`;
    return [problem('git', message, 'Install Git, and make `git status` work in this folder.')];
  }
  const tracked = (await trackedStoreFiles(project)).filter((file) => !MEANT_FOR_GIT.test(file));
  if (tracked.length === 0) return [ok('git', 'Git works, and tracks no private store file.')];
  return [
    problem(
      'tracked',
      `Git tracks ${count(tracked.length, 'private store file')}: ${someOf(tracked)}. Those may hold prompts, and harn neither trusts nor prunes them.`,
      // Once untracked they would pass for this user's own.
      `If they are yours, run \`git rm -r --cached ${STORE_NAME} ':!${STORE_NAME}/${LAYOUT.shared}'\` and commit. If they came with the repository, leave out --cached.`,
    ),
  ];
}
