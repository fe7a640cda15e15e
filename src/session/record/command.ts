import type { ShellRun } from '#adapters/events';
import type { Project } from '#base/project/project';
import type { EntryBody } from '../journal/entries.ts';

let recorder: typeof import('../evidence/record.ts') | undefined;

export async function commandEntry(
  project: Project,
  cwd: string,
  tool: string,
  run: ShellRun,
  isLive = false,
): Promise<EntryBody> {
  recorder ??= await import('../evidence/record.ts');
  return { type: 'command', tool, evidence: recorder.recordedEvidence(project, cwd, run, isLive) };
}
