import path from 'node:path';
import * as v from 'valibot';
import type { Project } from '#base/project/project';
import { newId } from '#base/store/ids';
import { LAYOUT } from '#base/store/layout';
import { appendRecords, readLines } from '#base/store/records';
import type { SectionName } from '#views/markdown/sections';

const FILLED = `${LAYOUT.documents}/filled.jsonl`;
const FILLED_TAIL_BYTES = 256 * 1024;
const FilledSchema = v.object({ hash: v.string() });

/** Keeps text that a document is about to lose, or has no room for, and gives the copy's path. */
export async function keepCopy({ store, privacy }: Project, file: string, text: string): Promise<string> {
  const name = `${LAYOUT.documents}/${path.parse(file).name.slice(0, 60)}.${newId()}.md`;
  await store.write(name, privacy.redact(text));
  return store.path(name);
}

/** Notes the sections that were filled from the work, so that they can be told from what somebody typed. */
export function noteFilled(project: Project, file: string, sections: [SectionName, string[]][]): void {
  const records = sections.map(([name, lines]) => ({ hash: sectionHash(project, file, name, lines) }));
  if (records.length > 0) appendRecords(project.store, FILLED, records);
}

/** Tells whether a section is empty, or still just as harn filled it. */
export function untypedTest(
  project: Project,
  file: string,
): (name: SectionName, lines?: string[]) => boolean {
  const { records } = readLines(project.store, FILLED, FilledSchema, FILLED_TAIL_BYTES);
  const filled = new Set(records.map(({ hash }) => hash));
  return (name, lines = []) => isEmptySection(lines) || filled.has(sectionHash(project, file, name, lines));
}

export function isEmptySection(lines: string[] = []): boolean {
  return /^(?:none\.?)?$/i.test(lines.join('').trim());
}

function sectionHash({ store }: Project, file: string, name: SectionName, lines: string[]): string {
  return store.hash([path.basename(file), name, ...lines].join('\n'));
}
