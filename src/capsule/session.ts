import type { Project } from '#base/project/project';
import { isSessionTracked } from '#checkout/tracked';
import type { Instance } from '#session/instance';
import { stamped } from '#session/journal/append';
import { type Journal, openJournal } from '#session/journal/journal';
import { instanceState } from '#session/journal/state';
import { latestCapsule } from './read.ts';
import { workWithReport } from './schema.ts';

/** The journal of a session that is about to be written to. If it was lost, the latest capsule's work refills it. */
export async function openSession(project: Project, instance: Instance, opened?: Journal): Promise<Journal> {
  const { store, worktree } = project;
  opened?.catchUp();
  const journal = opened ?? openJournal(store, instance.sessionId);
  if (!journal.state.identity) {
    journal.append(
      stamped(instance, {
        type: 'identity',
        session_id: instance.sessionId,
        adapter: instance.adapterId,
        worktree,
      }),
    );
  }
  if (instanceState(journal.state, instance.agentId).checkpoint) return journal;

  const capsule = latestCapsule(store, instance).stored?.capsule;
  if (!capsule || (await isSessionTracked(project, instance.sessionId))) return journal;
  const { capsule_id, generation, reason, omitted } = capsule;
  journal.append(
    stamped(instance, { type: 'inherited', capsule_id, work: workWithReport(capsule), omitted, own: true }),
    stamped(instance, { type: 'checkpoint', capsule_id, generation, reason, revision: 0, digest: '' }),
  );
  return journal;
}
