import { clipMiddle } from '../text/clip.ts';
import type { Command, Pin, Work } from '../work/schema.ts';
import type { InstanceState } from './state.ts';

const MAX_HEADLINE_BYTES = 1000;

/** The folded state in the shape that capsules and briefings take. */
export function currentWork(instance: InstanceState, pins: Pin[]): Work {
  const { requests, turn_summary, last_tool, checklist, earlier_reports, last_active_at, edits } = instance;
  const headline = (text: string | undefined): string | null =>
    text ? clipMiddle(text, MAX_HEADLINE_BYTES) : null;
  const editTimes = edits.map((edit) => Date.parse(edit.at));
  return {
    objective: headline(requests[0]?.text),
    current_request: headline(requests.at(-1)?.text),
    requests,
    pins,
    turn_summary,
    last_tool,
    touched_files: edits.map((edit) => edit.path),
    checklist,
    commands: withEditsSince(instance.commands, editTimes),
    earlier_reports,
    failure: instance.failure?.cause ?? null,
    last_active_at,
  };
}

/** Counts, for each check, the files last edited after it. Sources overlap, so the count is the larger: a floor. */
export function withEditsSince(commands: Command[], editTimes: number[]): Command[] {
  return commands.map((command) => {
    if (command.kind !== 'check') return command;
    // Times are recorded in whole milliseconds, and file times are not.
    const ranAt = Date.parse(command.at) + 1;
    const later = editTimes.filter((time) => time >= ranAt).length;
    return { ...command, edited_since: Math.max(later, command.edited_since ?? 0) };
  });
}
