import { clipMiddle } from '#base/text/clip';
import { askOf } from '../dialogue/nudge.ts';
import type { Pin, Request, Work } from '../work.ts';
import { narrationStep } from './fold-narration.ts';
import { mostRead } from './fold-outside.ts';
import type { InstanceState } from './state.ts';

const MAX_HEADLINE_BYTES = 1000;

/** The folded state in the shape that capsules and briefings take. */
export function currentWork(instance: InstanceState, pins: Pin[]): Work {
  const requests = withNarration(instance);
  const asks = requests.flatMap((request) => askOf(request) ?? []);
  const { turn_summary, last_tool, checklist, earlier_reports, last_active_at, edits } = instance;
  const headline = (text: string | undefined): string | null =>
    text ? clipMiddle(text, MAX_HEADLINE_BYTES) : null;
  return {
    objective: headline(asks[0]),
    current_request: headline(asks.at(-1)),
    requests,
    pins,
    turn_summary,
    last_tool,
    touched_files: edits.map((edit) => edit.path),
    read_files: mostRead(instance),
    mcp_calls: instance.mcp_calls,
    checklist,
    commands: instance.commands,
    earlier_reports,
    failure: instance.failure?.cause ?? null,
    last_active_at,
  } satisfies Record<keyof Work, unknown>;
}

function withNarration(instance: InstanceState): Request[] {
  const { requests } = instance;
  const [latest, step] = [requests.at(-1), narrationStep(instance)];
  return latest && step ? requests.with(-1, { ...latest, steps: [...(latest.steps ?? []), step] }) : requests;
}
