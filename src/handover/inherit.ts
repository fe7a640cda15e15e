import type { Project } from '#base/project/project';
import { findCapsule } from '#capsule/find';
import type { StoredCapsule } from '#capsule/read';
import { openSession } from '#capsule/session';
import { markResumed } from '#capsule/stream-index';
import { settleWork } from '#recovery/settle';
import type { Instance } from '#session/instance';
import { stamped } from '#session/journal/append';
import { carryOnTask } from '#tasks/binding';
import { trustedLedger } from '#tasks/ledger/ledger';
import { taskById } from '#tasks/references';

/** Makes the checkpoint's work the heir's own, so that it survives the heir's compactions, and ends its offer. */
export async function inheritWork(project: Project, stored: StoredCapsule, heir: Instance): Promise<void> {
  const { capsule } = stored;
  if (capsule.session.session_id !== heir.sessionId) {
    const journal = await openSession(project, heir);
    const { work, omitted } = await settleWork(project, { checkpoint: stored });
    journal.append(
      stamped(heir, { type: 'inherited', capsule_id: capsule.capsule_id, work, omitted, own: false }),
    );
    await journal.save();
  }
  markResumed(project.store, capsule);
}

/** The same, and the heir carries on the checkpoint's task. */
export async function inheritCheckpoint(
  project: Project,
  checkpoint: StoredCapsule | string,
  heir: Instance,
): Promise<void> {
  const stored = typeof checkpoint === 'string' ? await findCapsule(project, checkpoint) : checkpoint;
  await inheritWork(project, stored, heir);
  const ledger = await trustedLedger(project);
  carryOnTask(project, ledger, taskById(ledger, stored.capsule.task?.id), heir);
}
