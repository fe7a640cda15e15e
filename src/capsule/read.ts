import type { Project } from '#base/project/project';
import { type SessionFiles, sessionFiles } from '#base/store/layout';
import { type RecordProblem, readRecord, UPGRADE_ADVICE } from '#base/store/records';
import type { Store } from '#base/store/store';
import { KnownSnapshotSchema, type Snapshot } from '#checkout/snapshot';
import { type Instance, instanceId } from '#session/instance';
import { snapshotFromLists } from './repo.ts';
import { type Capsule, CapsuleSchema, MAX_CAPSULE_BYTES } from './schema.ts';

export interface StoredCapsule {
  capsule: Capsule;
  /** Absolute. */
  path: string;
  /** Its session's folder; undefined for a shared copy, which has no attachments. */
  files: SessionFiles | undefined;
  /** It arrived through Git, so nothing in it is this user's word. */
  fromRepository: boolean;
}

export function readCapsule(
  store: Store,
  files: SessionFiles,
  generation: number,
): StoredCapsule | RecordProblem {
  const name = files.capsule(generation);
  const { record, problem } = readRecord(store, name, CapsuleSchema, MAX_CAPSULE_BYTES);
  if (problem) return problem;
  if (record.generation !== generation) return 'damaged';
  return { capsule: record, path: store.path(name), files, fromRepository: false };
}

/** Is told, in a sentence, of a checkpoint that was passed over. */
export type OnUnreadable = (problem: string) => void;

/** For a capsule that an index names. One that is missing was pruned, which is no problem. */
export function readIfThere(
  store: Store,
  files: SessionFiles,
  generation: number,
  onUnreadable?: OnUnreadable,
): StoredCapsule | undefined {
  const stored = readCapsule(store, files, generation);
  if (typeof stored !== 'string') return stored;
  if (stored !== 'missing')
    onUnreadable?.(`passed over ${files.capsule(generation)}: ${describeProblem(generation, stored)}.`);
  return undefined;
}

/** Newest first. */
export function listGenerations(store: Store, files: SessionFiles): number[] {
  return store
    .list(files.capsules)
    .filter((name) => /^\d{6,9}\.json$/.test(name))
    .map((name) => Number.parseInt(name, 10))
    .sort((a, b) => b - a);
}

/** An instance's newest readable capsule, and what is wrong with the newest that had to be passed over. */
export function latestCapsule(
  store: Store,
  instance: Instance,
  expectedGeneration = 0,
): { stored?: StoredCapsule; problem?: string } {
  const files = sessionFiles(store, instance.sessionId);
  const generations = new Set([...listGenerations(store, files), expectedGeneration].sort((a, b) => b - a));
  generations.delete(0);
  let problem: string | undefined;
  for (const generation of generations) {
    const stored = readCapsule(store, files, generation);
    if (typeof stored === 'string') problem ??= describeProblem(generation, stored);
    else if (stored.capsule.session.instance_id === instanceId(instance)) return { stored, problem };
  }
  return { problem };
}

export function describeProblem(generation: number, problem: RecordProblem): string {
  return `checkpoint ${generation} ${problem === 'newer' ? UPGRADE_ADVICE.slice(0, -1) : `is ${problem}`}`;
}

/** The checkout as it was at the checkpoint. A path that was excluded since must not be named, or taken for unchanged. */
export function savedSnapshot(
  { store, privacy: { excludes } }: Project,
  { capsule, files }: StoredCapsule,
): Snapshot {
  const manifest =
    files && readRecord(store, files.attachment(capsule.generation, 'manifest.json'), KnownSnapshotSchema);
  const saved = manifest?.record ?? snapshotFromLists(capsule);
  if (saved.state === 'unknown') return saved;
  const allowed = saved.files.filter((file) => !excludes(file.path));
  return {
    ...saved,
    files: allowed.map((file) => (file.from && excludes(file.from) ? { ...file, from: undefined } : file)),
  };
}
