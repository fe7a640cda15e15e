import type { ShellRun } from '#adapters/events';
import { projectPath } from '#base/project/locate';
import type { Project } from '#base/project/project';
import type { EntryBody } from '../journal/entries.ts';

export async function commandEntry(
  { worktree, privacy, settings }: Project,
  cwd: string,
  tool: string,
  run: ShellRun,
): Promise<EntryBody> {
  const { commandEvidence } = await import('../evidence/commands.ts');
  let output: string | undefined;
  const readOutput = (): string => {
    output ??= settings.privacy.record_output ? privacy.redact(run.output) : '';
    return output;
  };
  const inProject = (directory: string): string => privacy.redact(projectPath(worktree, directory));
  const evidence = commandEvidence(
    { ...run, command: privacy.redact(run.command) },
    { cwd, inProject, readOutput },
  );
  return { type: 'command', tool, evidence };
}
