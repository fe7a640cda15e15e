import * as v from 'valibot';
import { Count, Texts } from '#base/store/fields';
import { readRecord } from '#base/store/records';
import type { Store } from '#base/store/store';
import { count } from '#base/text/format';
import { quoteName } from '#base/text/quote';
import type { StoredCapsule } from './read.ts';

export const MAX_DIFF_BYTES = 256 * 1024;
const MAX_NAMED = 10;

const DiffSchema = v.object({
  /** A unified diff against HEAD, redacted. */
  text: v.string(),
  max_bytes: Count,
  /** The changed files that `text` lacks, or holds only the start of. */
  incomplete: Texts,
});

export type Diff = v.InferOutput<typeof DiffSchema>;

/** The diff that was stored beside a checkpoint, if one was, or why it cannot be read. */
export function readDiff(
  store: Store,
  { capsule, files, fromRepository }: StoredCapsule,
): Diff | 'damaged' | 'newer' | undefined {
  if (!files || fromRepository) return undefined;
  const { record, problem } = readRecord(
    store,
    files.attachment(capsule.generation, 'diff.json'),
    DiffSchema,
  );
  return problem === 'missing' ? undefined : (problem ?? record);
}

/** Says what the diff lacks, if anything. */
export function diffCaveat({ incomplete, max_bytes }: Diff): string[] {
  if (incomplete.length === 0) return [];
  const names =
    incomplete.slice(0, MAX_NAMED).map(quoteName).join(', ') + (incomplete.length > MAX_NAMED ? ', …' : '');
  return [
    `The diff is limited to ${max_bytes} bytes, and lacks all or part of ${count(incomplete.length, 'file')}: ${names}`,
  ];
}
