import { findAdapter } from '#adapters/index';
import { currentWorktree } from '#base/project/locate';
import type { Project } from '#base/project/project';
import { latestCapsule, savedSnapshot } from '#capsule/read';
import { type HostSummary, latestSummary } from '#capsule/summary';
import { computeDrift } from '#checkout/drift';
import { type Snapshot, takeSnapshot } from '#checkout/snapshot';
import { isSessionTracked, trackedStoreFiles } from '#checkout/tracked';
import { withLiveEffects } from '#session/evidence/live-effects';
import { workForGit } from '#session/facts';
import type { Instance } from '#session/instance';
import { currentWork } from '#session/journal/current-work';
import { openJournal } from '#session/journal/journal';
import { instanceState } from '#session/journal/state';
import { consultTranscript } from '#session/transcript/second-witness';
import { boundTask } from '#tasks/binding';
import { trustedLedger } from '#tasks/ledger/ledger';
import type { LedgerState, Task } from '#tasks/ledger/state';
import { taskById } from '#tasks/references';
import { readSharedPins, type SharedPins } from '#tasks/shared-pins';
import { type AttributedDrift, attributeDrift } from './attribution.ts';
import { readChanges, withAges } from './check-age.ts';
import { type SettledWork, type Source, settleWork } from './settle.ts';

export interface Viewing {
  audience: 'same agent' | 'next agent' | 'git';
  /** For Git, which otherwise gets none of them. */
  withUserWords?: boolean;
  reader?: Instance;
  /** By default the checkpoint's own task if it has one, else the reader's. */
  task?: Task;
  ledger?: LedgerState;
  live?: Snapshot;
  /** What has changed since the work's checks, if that is being read already. */
  changes?: ReturnType<typeof readChanges>;
}

/** All that may be shown of some work. A format is a pure function of this and a budget. */
export interface WorkView extends Pick<Viewing, 'audience' | 'reader'>, Omit<SettledWork, 'edits'> {
  ledger: LedgerState;
  sharedPins: SharedPins;
  task: Task | undefined;
  live: Snapshot;
  /** The checkout at the checkpoint, and how it has changed. */
  saved: Snapshot | undefined;
  drift: AttributedDrift | undefined;
  /** The worktree that the checkpoint was made in, if that is another and still there. */
  otherWorktree: string | undefined;
  /** Only for the next agent: the same agent has it already. */
  summary: HostSummary | undefined;
  /** Why the record is not whole, if it is not. */
  problem?: string;
  /** The reader's host still holds every prompt from this offset on. */
  retainedFrom?: number;
}

const TRACKED = "this session's records are tracked by Git, so they are not trusted";

/** The one place that settles trust, pins, corrections, exclusions, drift and the age of checks. */
export async function viewWork(project: Project, source: Source, viewing: Viewing): Promise<WorkView> {
  const { audience, reader, withUserWords } = viewing;
  const [live, ledger] = await Promise.all([
    viewing.live ?? takeSnapshot(project),
    viewing.ledger ?? trustedLedger(project),
    trackedStoreFiles(project),
  ]);
  const madeFor = audience === 'same agent' ? undefined : source.checkpoint?.capsule.task;
  const task = viewing.task ?? (madeFor ? taskById(ledger, madeFor.id) : boundTask(project, ledger, reader));
  const { checkpoint, work, edits, omitted, gap, loss, isImported } = await settleWork(
    project,
    source,
    task?.id,
  );
  const { commands, touched_files } = await withLiveEffects(project, work);
  const whole = {
    ...work,
    touched_files,
    pins: [...ledger.pins, ...work.pins],
    commands: await withAges(project, commands, edits, live, viewing.changes),
  };
  const saved = checkpoint && savedSnapshot(project, checkpoint);
  const drift =
    checkpoint &&
    saved &&
    attributeDrift(project, checkpoint.capsule, await computeDrift(project, saved, live), reader?.sessionId);
  const madeIn = currentWorktree(project, checkpoint?.capsule.worktree ?? project.worktree);
  return {
    ...{ audience, reader, checkpoint, omitted, gap, loss, isImported, ledger, task, live, saved, drift },
    work:
      audience === 'git'
        ? (await import('../session/evidence/for-git.ts')).withCommandsForGit(
            workForGit(whole, { withUserWords }),
          )
        : whole,
    summary: checkpoint && audience === 'next agent' ? latestSummary(project, checkpoint) : undefined,
    sharedPins: readSharedPins(project),
    otherWorktree: madeIn === project.worktree ? undefined : madeIn,
  };
}

/** A session's work for its own agent, as after a compaction. */
export async function viewOwnWork(
  project: Project,
  session: Instance,
  journal = openJournal(project.store, session.sessionId),
): Promise<WorkView> {
  if (await consultTranscript(project, session)) journal.catchUp();
  const state = instanceState(journal.state, session.agentId);
  // All three start Git now, and the reading of files overlaps its work.
  const snapshot = takeSnapshot(project);
  const changes = readChanges(project, currentWork(state, []).commands, snapshot);
  const isPlanted = await isSessionTracked(project, session.sessionId);
  const { stored: checkpoint, problem } = isPlanted
    ? { problem: TRACKED }
    : latestCapsule(project.store, session, state.checkpoint?.generation);
  const source = { session, journal, checkpoint };
  const live = await snapshot;
  const view = await viewWork(project, source, { audience: 'same agent', reader: session, live, changes });
  const retained = findAdapter(session.adapterId)?.retainedPromptBytes;
  return { ...view, problem, retainedFrom: retained ? state.prompt_bytes - retained : undefined };
}
