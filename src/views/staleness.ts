import type { Project } from '../base/project/project.ts';
import { sessionFilesByHash } from '../base/store/layout.ts';
import { count } from '../base/text/format.ts';
import { vetted } from '../capsule/find.ts';
import { describeProblem, readCapsule, type StoredCapsule } from '../capsule/read.ts';
import { readStream, recentCheckpoints } from '../capsule/stream-index.ts';
import type { Changes } from '../checkout/drift.ts';
import { type Snapshot, takeSnapshot } from '../checkout/snapshot.ts';
import { currentStream } from '../checkout/stream.ts';
import type { AttributedDrift } from '../recovery/attribution.ts';
import { driftSince } from '../recovery/compare.ts';
import { instancesInEnvironment } from '../session/instance.ts';
import { boundTask } from '../tasks/binding.ts';
import type { LedgerState, Task } from '../tasks/ledger/state.ts';
import { taskById } from '../tasks/references.ts';

export const MAX_FILES = 50;
export const HOW_TO_UPDATE = 'Run `harn checkpoint create` to update it.';

export interface Staleness {
  stream: string;
  live: Snapshot;
  latest: StoredCapsule | undefined;
  /** Undefined before the first checkpoint and outside Git, where there is nothing to compare. */
  drift: AttributedDrift | undefined;
  warnings: string[];
}

/** The stream's latest checkpoint, against the live checkout. */
export async function checkStaleness(project: Project): Promise<Staleness> {
  const [stream, live] = await Promise.all([currentStream(project), takeSnapshot(project)]);
  const [stored] = await recentCheckpoints(project, stream, { limit: 1 });
  const latest = stored && (await vetted(project, stored));
  const reader = instancesInEnvironment()[0]?.sessionId ?? '';
  const drift =
    latest && live.backend !== 'none' ? await driftSince(project, latest, live, reader) : undefined;
  return { stream, live, latest, drift, warnings: passedOver(project, stream) };
}

/** The task bound here, else the one that the checkpoint was made for. */
export function currentTask(
  project: Project,
  ledger: LedgerState,
  latest: StoredCapsule | undefined,
): Task | undefined {
  return (
    boundTask(project, ledger, instancesInEnvironment()[0]) ?? taskById(ledger, latest?.capsule.task?.id)
  );
}

/** "3 files changed", or with none of those "HEAD moved". */
export function staleBecause({ files, head, branch }: Changes): string {
  if (files.length > 0) return `${count(files.length, 'file')} changed${head ? ' and HEAD moved' : ''}`;
  return head || branch ? 'HEAD moved' : 'a Git operation began or ended';
}

export function firstFiles(lines: string[]): string[] {
  return [...lines.slice(0, MAX_FILES), ...moreFiles(lines.length)];
}

export function moreFiles(total: number): string[] {
  return total > MAX_FILES ? [`and ${total - MAX_FILES} more (${total} in all)`] : [];
}

function passedOver({ store }: Project, stream: string): string[] {
  const [newest] = readStream(store, stream).entries;
  if (!newest) return [];
  const stored = readCapsule(store, sessionFilesByHash(store, newest.session_hash), newest.generation);
  // A missing one was erased on purpose.
  if (typeof stored !== 'string' || stored === 'missing') return [];
  return [`the latest checkpoint was passed over: ${describeProblem(newest.generation, stored)}.`];
}
