import type { Snapshot } from '#checkout/snapshot';
import type { Command } from '../work.ts';
import type { Edit } from './state.ts';

/**
 * Counts, for each check, the files last edited after it. Only the journal knows of those that were then
 * committed, and only the checkout shows those that a shell command wrote. A count never falls, so it is a floor.
 */
export function withEditsSince(commands: Command[], edits: Edit[], checkout?: Snapshot): Command[] {
  const changed = checkout?.state === 'known' ? checkout.files.filter((file) => !file.own) : [];
  const timed = edits.map((edit) => ({ edit, time: Date.parse(edit.at) }));
  return commands.map((command) => {
    if (command.kind !== 'check') return command;
    // Times are recorded in whole milliseconds, and file times are not.
    const ranAt = Date.parse(command.at) + 1;
    const recorded = timed.filter(({ time }) => time >= ranAt).map(({ edit }) => edit);
    const paths = new Set(recorded.map((edit) => edit.path));
    // A file that was renamed, or edited through a link, has another name in the checkout but the same time.
    const mtimes = new Set(recorded.map((edit) => edit.mtime));
    const unrecorded = changed.filter(
      ({ path, mtime = 0 }) => mtime >= ranAt && !paths.has(path) && !mtimes.has(mtime),
    );
    const count = recorded.length + unrecorded.length;
    return { ...command, edited_since: Math.max(count, command.edited_since ?? 0) };
  });
}
