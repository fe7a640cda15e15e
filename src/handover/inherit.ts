import type { Project } from '../base/project/project.ts';
import { withCorrections } from '../capsule/corrections.ts';
import type { StoredCapsule } from '../capsule/read.ts';
import { workWithReport } from '../capsule/schema.ts';
import { openSession } from '../capsule/session.ts';
import { markResumed } from '../capsule/stream-index.ts';
import type { Instance } from '../session/instance.ts';
import { stamped } from '../session/journal/append.ts';
import { carryOnTask } from '../tasks/binding.ts';
import { trustedLedger } from '../tasks/ledger/ledger.ts';
import { taskById } from '../tasks/references.ts';

/** Makes the checkpoint's work the heir's own, so that it survives the heir's compactions, and ends its offer. */
export async function inheritWork(project: Project, stored: StoredCapsule, heir: Instance): Promise<void> {
  const { capsule } = withCorrections(project.store, stored);
  if (capsule.session.session_id !== heir.sessionId) {
    const journal = await openSession(project, heir);
    const { capsule_id, omitted } = capsule;
    journal.append(
      stamped(heir, { type: 'inherited', capsule_id, work: workWithReport(capsule), omitted, own: false }),
    );
    await journal.save();
  }
  markResumed(project.store, capsule);
}

/** The same, and the heir carries on the checkpoint's task. */
export async function inheritCheckpoint(
  project: Project,
  stored: StoredCapsule,
  heir: Instance,
): Promise<void> {
  await inheritWork(project, stored, heir);
  const ledger = await trustedLedger(project);
  carryOnTask(project, ledger, taskById(ledger, stored.capsule.task?.id), heir);
}
