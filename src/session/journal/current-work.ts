import { clipMiddle } from '#base/text/clip';
import type { Pin, Work } from '../work.ts';
import { withEditsSince } from './edits-since.ts';
import type { InstanceState } from './state.ts';

const MAX_HEADLINE_BYTES = 1000;

/** The folded state in the shape that capsules and briefings take. */
export function currentWork(instance: InstanceState, pins: Pin[]): Work {
  const { requests, turn_summary, last_tool, checklist, earlier_reports, last_active_at, edits } = instance;
  const headline = (text: string | undefined): string | null =>
    text ? clipMiddle(text, MAX_HEADLINE_BYTES) : null;
  return {
    objective: headline(requests[0]?.text),
    current_request: headline(requests.at(-1)?.text),
    requests,
    pins,
    turn_summary,
    last_tool,
    touched_files: edits.map((edit) => edit.path),
    checklist,
    commands: withEditsSince(instance.commands, edits),
    earlier_reports,
    failure: instance.failure?.cause ?? null,
    last_active_at,
  };
}
