import type { Project } from '../base/project/project.ts';
import { type StoredCapsule, savedSnapshot } from '../capsule/read.ts';
import { computeDrift } from '../checkout/drift.ts';
import type { Snapshot } from '../checkout/snapshot.ts';
import { type AttributedDrift, attributeDrift } from './attribution.ts';

/** How the live checkout differs from a checkpoint, and who changed it. */
export async function driftSince(
  project: Project,
  stored: StoredCapsule,
  live: Snapshot,
  readerSessionId: string,
): Promise<AttributedDrift> {
  const drift = await computeDrift(project, savedSnapshot(project.store, stored), live);
  return attributeDrift(project, stored.capsule, drift, readerSessionId);
}
