import type { Project } from '#base/project/project';
import type { StoredCapsule } from '#capsule/read';
import { openSession } from '#capsule/session';
import { markResumed } from '#capsule/stream-index';
import { settleWork } from '#recovery/settle';
import type { Instance } from '#session/instance';
import { stamped } from '#session/journal/append';
import { carryOnTask } from '#tasks/binding';
import { trustedLedger } from '#tasks/ledger/ledger';
import { taskById } from '#tasks/references';
import { findCheckpoint, type Held } from './named-work.ts';

/** Makes the checkpoint's work the heir's own, so that it survives the heir's compactions, and ends its offer. */
export async function inheritWork(project: Project, held: Held, heir: Instance): Promise<void> {
  const { capsule } = held.checkpoint;
  if (capsule.session.session_id !== heir.sessionId) {
    const journal = await openSession(project, heir);
    const { work, omitted } = await settleWork(held.project, held);
    journal.append(
      stamped(heir, { type: 'inherited', capsule_id: capsule.capsule_id, work, omitted, own: false }),
    );
    await journal.save();
  }
  markResumed(held.project.store, capsule);
}

/** The same, and the heir carries on the checkpoint's task. */
export async function inheritCheckpoint(
  project: Project,
  checkpoint: StoredCapsule | string,
  heir: Instance,
): Promise<void> {
  const held =
    typeof checkpoint === 'string' ? await findCheckpoint(project, checkpoint) : { project, checkpoint };
  await inheritWork(project, held, heir);
  const ledger = await trustedLedger(project);
  carryOnTask(project, ledger, taskById(ledger, held.checkpoint.capsule.task?.id), heir);
}
