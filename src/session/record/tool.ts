import { lstatSync } from 'node:fs';
import path from 'node:path';
import type { ChecklistChange, ShellRun, ToolAction } from '../../../adapters/events.ts';
import { projectPath } from '../../base/project/locate.ts';
import type { Project } from '../../base/project/project.ts';
import { clip } from '../../base/text/clip.ts';
import type { EntryBody, EntryOf } from '../journal/entries.ts';
import { recordedItem } from './text.ts';

const MAX_LIST_ENTRIES = 1000;
const MAX_PATH_BYTES = 1024;

/** A tool call as the journal keeps it: names and outcomes, never a file's contents. */
export async function toolEntries(
  project: Project,
  cwd: string,
  tool: string,
  action?: ToolAction,
): Promise<EntryBody[]> {
  const item = (change: ChecklistChange): ChecklistChange => recordedItem(project, change);
  switch (action?.type) {
    case 'edit':
      return [{ type: 'edit', tool, files: editedFiles(project, cwd, action.paths) }];
    case 'command':
      return [await commandEntry(project, cwd, tool, action)];
    case 'checklist':
      return [
        { type: 'tool', tool },
        { type: 'checklist', items: action.items.slice(0, MAX_LIST_ENTRIES).map(item) },
      ];
    case 'checklist_item':
      return [
        { type: 'tool', tool },
        { type: 'checklist_item', item: item(action.item) },
      ];
    default:
      return [{ type: 'tool', tool }];
  }
}

function editedFiles({ worktree, privacy }: Project, cwd: string, paths: string[]): EntryOf<'edit'>['files'] {
  return paths.slice(0, MAX_LIST_ENTRIES).flatMap((given) => {
    const file = path.resolve(cwd, given);
    const name = projectPath(worktree, file);
    return privacy.excludes(name)
      ? []
      : [{ path: clip(privacy.redact(name), MAX_PATH_BYTES), mtime: modifiedAt(file) }];
  });
}

/** Later tells this edit from somebody else's. */
function modifiedAt(file: string): number | null {
  try {
    return lstatSync(file).mtimeMs;
  } catch {
    return null;
  }
}

async function commandEntry(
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
