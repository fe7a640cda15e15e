import type { Project } from '#base/project/project';
import { takeSnapshot } from '#checkout/snapshot';
import { currentStream } from '#checkout/stream';
import { callingInstances } from '#session/caller';
import { findReader, resolveInstance } from '#session/resolve';
import { boundTask } from '#tasks/binding';
import { trustedLedger } from '#tasks/ledger/ledger';
import { type Viewing, viewWork, type WorkView } from './view.ts';
import { choiceOf, meantWork, rankedWork } from './work/choose.ts';
import type { PieceOfWork } from './work/piece.ts';
import { latestFirst } from './work/rank.ts';

export interface StreamView extends WorkView {
  stream: string;
  /** The work that is shown, and all that is here, most plausibly meant first. */
  chosen: PieceOfWork | undefined;
  ranked: PieceOfWork[];
  warnings: string[];
}

/** The work that is meant here, under the task that is bound here. Outside Git it has no drift. */
export async function viewStream(here: Project, viewing: Viewing): Promise<StreamView> {
  const warnings = new Set<string>();
  const { reader: caller } = findReader(() => resolveInstance(here, {}));
  const ranked = await rankedWork(here, { onUnreadable: (problem) => warnings.add(problem) }, caller);
  const chosen = meantWork(ranked, caller);
  const { project } = chosen ? await choiceOf(chosen) : { project: here };
  const [stream, live, ledger] = await Promise.all([
    currentStream(project),
    takeSnapshot(project),
    trustedLedger(project),
  ]);
  // Work that has no checkpoint yet is still compared with the last one that was made where it is.
  const isBeside = (other: PieceOfWork): boolean =>
    other.project === chosen?.project && other.stream === chosen.stream;
  const checkpoint =
    chosen?.checkpoint ??
    latestFirst(ranked).find((other) => other.checkpoint && isBeside(other))?.checkpoint;
  const source = { checkpoint, session: chosen?.isUnsaved ? chosen : undefined };
  const [reader] = callingInstances(project);
  const task = boundTask(project, ledger, caller);
  const view = await viewWork(project, source, { ...viewing, reader, live, ledger, task });
  const drift = live.backend === 'none' ? undefined : view.drift;
  return { ...view, stream, chosen, ranked, warnings: [...warnings], drift };
}
