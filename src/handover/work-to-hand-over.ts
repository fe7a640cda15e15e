import type { Project } from '#base/project/project';
import { createCheckpoint } from '#capsule/create';
import type { StoredCapsule } from '#capsule/read';
import { typist } from '#capsule/typed';
import { type Choice, chooseSession } from '#recovery/work/choose';
import type { SessionChoice } from '#session/resolve';

/** Checkpoints the work that is meant, in its own session, even if that has ended. */
export async function checkpointForHandoff(
  here: Project,
  choice: SessionChoice,
  message?: string,
): Promise<StoredCapsule & { choice: Choice }> {
  const chosen = await chooseSession(here, choice, { isWrite: true });
  const request = { reason: 'manual', author: typist(), message } as const;
  return { ...(await createCheckpoint(chosen.project, chosen.instance, request)), choice: chosen };
}
