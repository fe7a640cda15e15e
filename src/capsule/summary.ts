import * as v from 'valibot';
import type { Project } from '#base/project/project';
import { Timestamp } from '#base/store/fields';
import type { SessionFiles } from '#base/store/layout';
import { readRecord, serialize } from '#base/store/records';
import type { Store } from '#base/store/store';
import { clipMiddle } from '#base/text/clip';
import { now } from '#base/text/format';
import { listGenerations, readIfThere, type StoredCapsule } from './read.ts';
import type { Capsule } from './schema.ts';

const MAX_SUMMARY_BYTES = 256 * 1024;
const SummarySchema = v.object({ at: Timestamp, text: v.string() });

/** Keeps the host's own summary beside the checkpoint that came before it. */
export async function saveSummary(
  { store, privacy }: Project,
  files: SessionFiles,
  generation: number,
  summary: string,
  at = now(),
): Promise<void> {
  const text = clipMiddle(privacy.redact(summary), MAX_SUMMARY_BYTES);
  await store.write(files.attachment(generation, 'summary.json'), serialize({ at, text }));
}

export function readSummary(
  store: Store,
  files: SessionFiles,
  generation: number,
): v.InferOutput<typeof SummarySchema> | undefined {
  return readRecord(store, files.attachment(generation, 'summary.json'), SummarySchema).record;
}

export interface HostSummary {
  at: string;
  text: string;
  /** The checkpoint that it is kept with. */
  capsule_id: string;
}

/** The summary of the session's last compaction, as of a checkpoint. It quotes prompts and output. */
export function latestSummary(
  { store, settings }: Project,
  { capsule, files, fromRepository }: StoredCapsule,
): HostSummary | undefined {
  const { record_prompts, record_output } = settings.privacy;
  if (!files || fromRepository || !record_prompts || !record_output) return undefined;
  for (const generation of listGenerations(store, files).filter((each) => each <= capsule.generation)) {
    const summary = readSummary(store, files, generation);
    const holder = summary && readIfThere(store, files, generation)?.capsule;
    if (holder?.session.instance_id === capsule.session.instance_id && summary)
      return { ...summary, capsule_id: holder.capsule_id };
  }
  return undefined;
}

/** The pins and touched files that a summary does not hold word for word, spacing and letter case aside. */
export function missingFromSummary({ work }: Capsule, summary: string): { pins: string[]; files: string[] } {
  const normalize = (text: string): string => text.toLowerCase().replace(/\s+/g, ' ').trim();
  const haystack = normalize(summary);
  const isMissing = (text: string): boolean => !haystack.includes(normalize(text));
  return {
    pins: work.pins.map((pin) => pin.text).filter(isMissing),
    files: work.touched_files.filter(isMissing),
  };
}
