import path from 'node:path';
import type { Snapshot } from '#checkout/snapshot';
import type { Command } from '../work.ts';
import type { Edit, InstanceState } from './state.ts';

/**
 * Counts an edit, before it is listed, against each check since which its file had not been edited. Edits are listed
 * in order, so those after a check are the last `edited_since` of them, and no clock is needed.
 */
export function ageChecks({ commands, edits }: InstanceState, file: string): void {
  if (path.isAbsolute(file)) return;
  const last = edits.findLastIndex((edit) => edit.path === file);
  const later = last < 0 ? Number.POSITIVE_INFINITY : edits.slice(last + 1).filter(isInProject).length;
  for (const command of commands) {
    const count = command.edited_since ?? 0;
    if (command.kind === 'check') command.edited_since = later < count ? count : count + 1;
  }
}

/** The edits that were recorded after a check. An inherited one has no time, and its place in the list says nothing. */
export function editsAfter({ edited_since }: Command, edits: Edit[]): Edit[] {
  return edited_since
    ? edits
        .filter(isInProject)
        .slice(-edited_since)
        .filter(({ at }) => Date.parse(at) > 0)
    : [];
}

/** For a capsule: adds the uncommitted files that were written after each check by something else. It is a floor. */
export function withUncommittedSince(commands: Command[], edits: Edit[], checkout: Snapshot): Command[] {
  const changed = checkout.state === 'known' ? checkout.files.filter((file) => !file.own) : [];
  return commands.map((command) => {
    if (command.kind !== 'check') return command;
    const ranAt = command.mark?.time ?? Number.POSITIVE_INFINITY;
    const recorded = editsAfter(command, edits);
    // A file that was renamed, or edited through a link, has another name in the checkout but the same time.
    const known = new Set(recorded.flatMap((edit) => [edit.path, edit.mtime]));
    const others = changed.filter(
      ({ path, mtime = 0 }) => mtime > ranAt && !known.has(path) && !known.has(mtime),
    );
    return { ...command, edited_since: Math.max(command.edited_since ?? 0, recorded.length + others.length) };
  });
}

function isInProject(edit: Edit): boolean {
  return !path.isAbsolute(edit.path);
}
