import type { ShellRun } from '#adapters/events';
import type { Project } from '#base/project/project';
import type { EntryBody } from '../journal/entries.ts';

export async function commandEntry(
  project: Project,
  cwd: string,
  tool: string,
  run: ShellRun,
  isLive = false,
): Promise<EntryBody> {
  const { recordedEvidence } = await import('../evidence/record.ts');
  return { type: 'command', tool, evidence: recordedEvidence(project, cwd, run, isLive) };
}
