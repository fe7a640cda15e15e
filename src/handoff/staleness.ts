import { vetted } from '../capsule/find.ts';
import type { StoredCapsule } from '../capsule/read.ts';
import { recentCheckpoints } from '../capsule/stream-index.ts';
import type { Changes } from '../checkout/drift.ts';
import { type Snapshot, takeSnapshot } from '../checkout/snapshot.ts';
import { currentStream } from '../checkout/stream.ts';
import type { Project } from '../project/project.ts';
import type { AttributedDrift } from '../recovery/attribution.ts';
import { describeFileDrift, historyLines } from '../recovery/checkout-sections.ts';
import { driftSince } from '../recovery/compare.ts';
import { instancesInEnvironment } from '../sessions/instance.ts';
import { count } from '../text/format.ts';

export const MAX_FILES = 50;
export const HOW_TO_UPDATE = 'Run `harn checkpoint create` to update it.';

export interface Staleness {
  stream: string;
  live: Snapshot;
  latest: StoredCapsule | undefined;
  /** Undefined before the first checkpoint and outside Git, where there is nothing to compare. */
  drift: AttributedDrift | undefined;
}

/** The stream's latest checkpoint, against the live checkout. */
export async function checkStaleness(project: Project): Promise<Staleness> {
  const [stream, live] = await Promise.all([currentStream(project), takeSnapshot(project)]);
  const [stored] = await recentCheckpoints(project, stream, { limit: 1 });
  const latest = stored && (await vetted(project, stored));
  const reader = instancesInEnvironment()[0]?.sessionId ?? '';
  const drift =
    latest && live.backend !== 'none' ? await driftSince(project, latest, live, reader) : undefined;
  return { stream, live, latest, drift };
}

/** "3 files changed", or with none of those "HEAD moved". */
export function staleBecause({ files, head, branch }: Changes): string {
  if (files.length > 0) return `${count(files.length, 'file')} changed${head ? ' and HEAD moved' : ''}`;
  return head || branch ? 'HEAD moved' : 'a Git operation began or ended';
}

export function changeLines(changes: Changes): string[] {
  return [...historyLines(changes), ...firstFiles(changes.files.map(describeFileDrift))];
}

export function firstFiles(lines: string[]): string[] {
  if (lines.length <= MAX_FILES) return lines;
  return [...lines.slice(0, MAX_FILES), `and ${lines.length - MAX_FILES} more (${lines.length} in all)`];
}
