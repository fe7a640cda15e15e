import type { Project } from '../base/project/project.ts';
import { withCorrections } from '../capsule/corrections.ts';
import type { StoredCapsule } from '../capsule/read.ts';
import { workWithReport } from '../capsule/schema.ts';
import { type Snapshot, takeSnapshot } from '../checkout/snapshot.ts';
import type { AttributedDrift } from '../recovery/attribution.ts';
import { driftSince } from '../recovery/compare.ts';
import type { Instance } from '../session/instance.ts';
import { currentWork } from '../session/journal/current-work.ts';
import { initialInstanceState } from '../session/journal/state.ts';
import { boundTask } from '../tasks/binding.ts';
import { trustedLedger } from '../tasks/ledger/ledger.ts';
import type { LedgerState, Task } from '../tasks/ledger/state.ts';
import { taskById } from '../tasks/references.ts';
import { renderBriefing } from '../views/briefing/briefing.ts';
import { liveTaskFacts, savedTaskFacts } from '../views/briefing/task-section.ts';
import { describeCheckpoint } from '../views/describe-checkpoint.ts';

export interface Resumption {
  text: string;
  live: Snapshot;
  drift: AttributedDrift;
}

/** The project as it is now. */
export interface Present {
  live: Snapshot;
  ledger: LedgerState;
  task: Task | undefined;
}

/** A checkpoint as a briefing for whoever takes it over, corrected and with live drift. It changes nothing. */
export async function briefFromCheckpoint(
  project: Project,
  stored: StoredCapsule,
  reader: Instance,
  maxBytes: number,
  present?: Present,
): Promise<Resumption> {
  const { capsule } = withCorrections(project.store, stored);
  const { live, ledger, task } = present ?? (await presentFor(project, stored, reader));
  const drift = await driftSince(project, stored, live, reader.sessionId);
  const work = workWithReport(capsule);
  const caveats = [
    ...(capsule.review_status ? [' Nobody has reviewed it.'] : []),
    ...(capsule.late ? [' Its checkout was recorded after the session had stopped.'] : []),
    ...(capsule.worktree && capsule.worktree !== project.worktree
      ? [' It was made in another worktree.']
      : []),
    ...(task && capsule.task && capsule.task.id !== task.id
      ? [` It was made for another task, ${capsule.task.display_id}.`]
      : []),
  ];
  const text = renderBriefing(
    {
      opening: `checkpoint ${capsule.capsule_id}, ${describeCheckpoint(stored)}.${caveats.join('')}`,
      work: { ...work, pins: [...ledger.pins, ...work.pins.filter((pin) => pin.scope === 'session')] },
      task:
        !task && capsule.task ? savedTaskFacts(capsule.task, capsule.omitted) : liveTaskFacts(ledger, task),
      omitted: capsule.omitted,
      live,
      drift,
      reader: 'next agent',
    },
    maxBytes,
  );
  return { text, live, drift };
}

/** The briefing where there is nothing but the ledger and the checkout to tell of. */
export function briefWithoutCheckpoint({ live, ledger, task }: Present, maxBytes: number): string {
  return renderBriefing(
    {
      opening: `there is no checkpoint to resume${task ? ' for this task or' : ''} in this stream. \`harn checkpoint\` makes one.`,
      work: currentWork(initialInstanceState(null), ledger.pins),
      task: liveTaskFacts(ledger, task),
      omitted: {},
      live,
      drift: undefined,
      reader: 'next agent',
    },
    maxBytes,
  );
}

/** The checkpoint's own task if it has one, else the reader's. */
export function taskToContinue(
  project: Project,
  ledger: LedgerState,
  { capsule }: StoredCapsule,
  reader: Instance | undefined,
): Task | undefined {
  return capsule.task ? taskById(ledger, capsule.task.id) : boundTask(project, ledger, reader);
}

async function presentFor(project: Project, stored: StoredCapsule, reader: Instance): Promise<Present> {
  const [live, ledger] = await Promise.all([takeSnapshot(project), trustedLedger(project)]);
  return { live, ledger, task: taskToContinue(project, ledger, stored, reader) };
}
