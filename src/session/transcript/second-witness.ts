import { errorCode } from '#base/errors';
import type { Project } from '#base/project/project';
import type { Instance } from '../instance.ts';

/**
 * With `transcript: full`, brings the journal up to date from the transcript. If that fails, the journal stands.
 * Gives whether it was consulted, after which an open journal has to catch up.
 */
export async function consultTranscript(project: Project, instance: Instance): Promise<boolean> {
  if (project.settings.transcript !== 'full') return false;
  try {
    await (await import('./read-on.ts')).readOn(project, instance);
  } catch (error) {
    // The error's message may quote the transcript.
    const message = `the transcript could not be read (${errorCode(error) ?? 'unexpected error'})`;
    await import('../../base/store/logger.ts')
      .then(({ writeLog }) => writeLog(project.store, {}, [{ level: 'warn', message }]))
      .catch(() => undefined);
  }
  return true;
}
