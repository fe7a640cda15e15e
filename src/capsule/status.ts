import type { Project } from '#base/project/project';
import { UPGRADE_ADVICE } from '#base/store/records';
import { count } from '#base/text/format';
import type { Instance } from '#session/instance';
import { openJournal } from '#session/journal/journal';
import type { Lifecycle } from '#session/journal/phase';
import { instanceState } from '#session/journal/state';
import type { Usage } from '#session/work';
import { latestCapsule } from './read.ts';

export interface CheckpointStatus {
  phase: Lifecycle['phase'];
  degraded_reason: string | null;
  /** 0 before the first checkpoint. */
  generation: number;
  /** The capsule's path. */
  latest_capsule: string | null;
  latest_capsule_id: string | null;
  checkpointed_at: string | null;
  latest_context: Usage | null;
  settings_error: string | null;
  warnings: string[];
}

export function checkpointStatus(project: Project, instance: Instance): CheckpointStatus {
  const journal = openJournal(project.store, instance.sessionId);
  const { lifecycle, checkpoint, usage } = instanceState(journal.state, instance.agentId);
  const { stored, problem } = latestCapsule(project.store, instance, checkpoint?.generation);
  const { damaged, newer } = journal.skipped;
  const phase = stored && lifecycle.phase === 'observing' ? 'checkpointed' : lifecycle.phase;
  return {
    phase: problem ? 'degraded' : phase,
    degraded_reason: problem ?? lifecycle.degraded_reason,
    generation: stored?.capsule.generation ?? 0,
    latest_capsule: stored?.path ?? null,
    latest_capsule_id: stored?.capsule.capsule_id ?? null,
    checkpointed_at: stored?.capsule.created_at ?? null,
    latest_context: usage ?? stored?.capsule.context ?? null,
    settings_error: project.settingsProblem,
    warnings: [
      ...(damaged > 0 ? [`Skipped ${count(damaged, 'damaged journal line')}.`] : []),
      ...(newer > 0 ? [`Part of the journal ${UPGRADE_ADVICE}`] : []),
    ],
  };
}
