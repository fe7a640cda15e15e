import path from 'node:path';
import type { ChecklistChange, EventDetail } from '#adapters/events';
import { projectPath } from '#base/project/locate';
import type { Project } from '#base/project/project';
import { clip } from '#base/text/clip';
import type { EntryBody, EntryOf } from '../journal/entries.ts';
import { commandEntry } from './command.ts';
import { actionEntries } from './dialogue.ts';

const MAX_LIST_ENTRIES = 1000;
const MAX_PATH_BYTES = 1024;
const MAX_ITEM_BYTES = 300;

/** A tool call as the journal keeps it: names and outcomes, never a file's contents. */
export async function toolEntries(
  project: Project,
  cwd: string,
  { tool, action }: Extract<EventDetail, { type: 'tool' }>,
  modifiedAt: (file: string) => number | null,
  isLive?: boolean,
): Promise<EntryBody[]> {
  const { worktree, privacy } = project;
  const edited = (given: string): EntryOf<'edit'>['files'] => {
    const file = path.resolve(cwd, given);
    const name = projectPath(worktree, file);
    // If the file's time differs later on, somebody else has changed it since.
    return privacy.excludes(name)
      ? []
      : [{ path: clip(privacy.redact(name), MAX_PATH_BYTES), mtime: modifiedAt(file) }];
  };
  const item = (change: ChecklistChange): ChecklistChange => recordedItem(project, change);
  if (!action) return [{ type: 'tool', tool }];
  switch (action.type) {
    case 'edit':
      return [{ type: 'edit', tool, files: action.paths.slice(0, MAX_LIST_ENTRIES).flatMap(edited) }];
    case 'command':
      return [await commandEntry(project, cwd, tool, action, isLive)];
    case 'checklist':
      return [
        { type: 'tool', tool },
        { type: 'checklist', items: action.items.slice(0, MAX_LIST_ENTRIES).map(item) },
      ];
    case 'checklist_changes':
      return [
        { type: 'tool', tool },
        ...action.changes
          .slice(0, MAX_LIST_ENTRIES)
          .map(
            (change): EntryBody =>
              'id' in change
                ? { type: 'checklist_item', item: item(change) }
                : { type: 'checklist_sweep', ...change },
          ),
      ];
    case 'checklist_item':
      return [
        { type: 'tool', tool },
        { type: 'checklist_item', item: item(action.item) },
      ];
    default:
      return [{ type: 'tool', tool }, ...(await actionEntries(project, cwd, action))];
  }
}

export function recordedItem({ privacy }: Project, { id, text, status }: ChecklistChange): ChecklistChange {
  return { id: privacy.redact(id), text: text && clip(privacy.redact(text), MAX_ITEM_BYTES), status };
}
