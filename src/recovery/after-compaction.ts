import { findAdapter } from '../../adapters/index.ts';
import type { Project } from '../base/project/project.ts';
import { ago } from '../base/text/format.ts';
import { oneLine } from '../base/text/quote.ts';
import { correctedReports } from '../capsule/corrections.ts';
import { latestCapsule, type StoredCapsule } from '../capsule/read.ts';
import { takeSnapshot } from '../checkout/snapshot.ts';
import { isSessionTracked } from '../checkout/tracked.ts';
import type { Instance } from '../session/instance.ts';
import { currentWork } from '../session/journal/current-work.ts';
import type { Journal } from '../session/journal/journal.ts';
import { NO_CHECKPOINT } from '../session/journal/phase.ts';
import {
  hasUnsavedWork,
  type InstanceState,
  initialSessionState,
  instanceState,
} from '../session/journal/state.ts';
import { boundTask } from '../tasks/binding.ts';
import { trustedLedger } from '../tasks/ledger/ledger.ts';
import { renderBriefing } from '../views/briefing/briefing.ts';
import { checkpointGuidance } from '../views/briefing/guidance.ts';
import { sectionBytes } from '../views/briefing/section.ts';
import { liveTaskFacts } from '../views/briefing/task-section.ts';
import { driftSince } from './compare.ts';

export interface Recovery {
  text: string;
  /** Why the session is degraded, if it is. */
  problem: string | undefined;
}

const TRACKED = "this session's records are tracked by Git, so they are not trusted";

/** What an agent is told after its context was compacted. The work is the journal's; the capsule dates the drift. */
export async function briefAfterCompaction(
  project: Project,
  instance: Instance,
  journal: Journal,
  { isPreview = false } = {},
): Promise<Recovery> {
  const { store, settings } = project;
  const [live, ledger, isPlanted] = await Promise.all([
    takeSnapshot(project),
    trustedLedger(project),
    isSessionTracked(project, instance.sessionId),
  ]);
  const session = isPlanted ? initialSessionState() : journal.state;
  const state = instanceState(session, instance.agentId);
  const latest = isPlanted
    ? { problem: TRACKED }
    : latestCapsule(store, instance, state.checkpoint?.generation);
  const problem = latest.problem ?? (isPreview ? undefined : captureProblem(state, latest.stored));
  // Hosts drop what hooks said before the compaction.
  const guidance = (instance.agentId ? undefined : checkpointGuidance(settings)) ?? '';
  const retained = findAdapter(instance.adapterId)?.retainedPromptBytes;
  const task = boundTask(project, ledger, instance);
  const work = currentWork(state, [...ledger.pins, ...session.pins]);
  const text = renderBriefing(
    {
      opening: opening(latest.stored, problem),
      work: { ...work, earlier_reports: correctedReports(store, work.earlier_reports, task?.id) },
      edits: state.edits,
      task: liveTaskFacts(ledger, task),
      omitted: state.omitted,
      live,
      drift: latest.stored && (await driftSince(project, latest.stored, live, instance.sessionId)),
      reader: 'same agent',
      retainedFrom: retained ? state.prompt_bytes - retained : undefined,
    },
    settings.briefing.max_bytes - sectionBytes(guidance),
  );
  return { text: guidance ? `${text}\n\n${guidance}` : text, problem };
}

function captureProblem(state: InstanceState, stored: StoredCapsule | undefined): string | undefined {
  const { degraded_reason, compaction } = state.lifecycle;
  const isCurrent = stored && (compaction === 'saved' || compaction === 'briefed' || !hasUnsavedWork(state));
  return degraded_reason ?? (isCurrent ? undefined : NO_CHECKPOINT);
}

function opening(stored: StoredCapsule | undefined, problem: string | undefined): string {
  const checkpoint = stored && `checkpoint ${stored.capsule.generation}, ${ago(stored.capsule.created_at)}`;
  if (!problem) return `work state saved before compaction (${checkpoint ?? 'no checkpoint yet'}).`;
  const sources = checkpoint ? `the journal and an older checkpoint (${checkpoint})` : 'the journal';
  return `degraded recovery after compaction: ${oneLine(problem)}. This is from ${sources}.`;
}
