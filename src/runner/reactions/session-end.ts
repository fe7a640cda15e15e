import { projectAt } from '#base/project/project';
import { checkpointUnsavedWork } from '#capsule/automatic';
import { pruneALittle } from '#cleanup/sweep';
import { readHeartbeat, removeHeartbeat } from '#session/heartbeat';
import { trimWitnesses } from '#session/loss';
import type { Reaction } from '../context.ts';

export const onSessionEnd: Reaction<'session_end'> = {
  async after({ project, instance, attempt, explain }) {
    // A full disk fails this step, and is the best reason to go on and prune.
    await attempt(async () => {
      // A host leaves the worktree that its agent entered, and may remove it, before it says goodbye.
      const last = readHeartbeat(project.store, instance.sessionId);
      const stream = last?.worktree === project.worktree ? undefined : last?.stream;
      const saved = await checkpointUnsavedWork(await projectAt(project, last?.worktree), instance, {
        stream,
      });
      explain(saved ? 'checkpointed at the end of the session' : 'no checkpoint: no unsaved work');
      // Last: if this hook is killed first, the heartbeat tells the next session to finish the job.
      removeHeartbeat(project.store, instance.sessionId);
    });
    trimWitnesses(project);
    return void explain(await pruneALittle(project));
  },
};
