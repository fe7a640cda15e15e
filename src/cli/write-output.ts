import { existsSync } from 'node:fs';
import path from 'node:path';
import { Plan } from '#base/edits/plan';
import { obstacleAt } from '#base/edits/user-files';
import { errorCode, errorMessage, HarnError, isHarnError } from '#base/errors';
import type { Project } from '#base/project/project';
import { quoteName } from '#base/text/quote';
import { approveTargets } from './apply-plan.ts';

/** Replaces the file that `--output` names. */
export async function writeOutput(project: Project, given: string, text: string): Promise<void> {
  const file = path.resolve(given);
  const failure = (cause: string): HarnError =>
    new HarnError(
      'write_failed',
      `Cannot write ${quoteName(given) || '""'}: ${cause}. Give --output another path.`,
    );
  try {
    const obstacle = obstacleAt(file);
    if (obstacle) throw failure(`it ${obstacle}`);
    if (!existsSync(path.dirname(file))) throw failure('its folder does not exist');
    const plan = new Plan();
    plan.edit(file, 'write the context', () => text);
    await approveTargets(plan, project);
    plan.apply();
  } catch (error) {
    throw isHarnError(error) ? error : failure(errorCode(error) ?? errorMessage(error));
  }
}
