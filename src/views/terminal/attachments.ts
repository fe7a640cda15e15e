import type { Project } from '#base/project/project';
import { byteLength } from '#base/text/clip';
import { proseBlock } from '#base/text/layout';
import { printable, quoteData, quoteInline, quoteName } from '#base/text/quote';
import { diffCaveat, readDiff } from '#capsule/diff';
import type { StoredCapsule } from '#capsule/read';
import { missingFromSummary, readSummary } from '#capsule/summary';

export function summaryLines(
  { store }: Project,
  { capsule, files, fromRepository }: StoredCapsule,
): string[] {
  const summary = files && !fromRepository && readSummary(store, files, capsule.generation);
  if (!summary) return [];
  const missing = missingFromSummary(capsule, summary.text);
  const names = [
    ...missing.pins.map((pin) => `pin ${quoteInline(pin)}`),
    ...missing.files.map((file) => `file ${quoteName(file)}`),
  ];
  return [
    ...proseBlock("The host's summary", [quoteData(summary.text)]),
    ...proseBlock('The summary left out', names.length > 0 ? names : ['no pin and no touched file']),
  ];
}

/** Last and not indented, so that it still reads as a patch. */
export function diffLines({ store }: Project, stored: StoredCapsule): string[] {
  const diff = readDiff(store, stored);
  if (!diff) return [];
  if (typeof diff === 'string') return ['', `The stored diff cannot be read (${diff}).`];
  const heading = `Diff (redacted; ${byteLength(diff.text)} of at most ${diff.max_bytes} bytes)`;
  // A stray line break inside a line would start one that has no `+` or `-`.
  const lines = diff.text
    .split(/\r?\n/)
    .slice(0, -1)
    .map((line) => printable(line).replaceAll('\n', ' '));
  return ['', heading, ...diffCaveat(diff), lines.join('\n') || 'No uncommitted changes.'];
}
