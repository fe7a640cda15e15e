import { ago, count, inThousands } from '#base/text/format';
import { table, wrap } from '#base/text/layout';
import { quoteName } from '#base/text/quote';
import { hostName } from '#session/instance';
import type { Usage } from '#session/work';
import type { Timeline, TimelineEvent } from '../history/timeline.ts';
import { describeUsage } from './usage.ts';

const BARS = '▁▂▃▄▅▆▇█';
const CHART_COLUMNS = 60;
const CHART_ROWS = 4;

export function timelineLines(timeline: Timeline): string[] {
  const { session_id, agent_id, adapter, totals, events, omitted, unreadable_lines } = timeline;
  const name = `Session ${quoteName(session_id ?? 'unknown')} (${hostName(adapter)})`;
  if (events.length + omitted + timeline.usage.length === 0) {
    return [
      wrap(
        `${name} has recorded nothing yet. Turns appear here once an agent works with harn's hooks: see \`harn init\`.`,
      ),
    ];
  }
  const rows = events.map((event) => [ago(event.at), ...cells(event, agent_id === null)]);
  const hasUsage = rows.some((row) => row[2]);
  return [
    wrap(agent_id === null ? name : `${name}, subagent ${quoteName(agent_id)}`),
    [
      count(totals.turns, 'turn'),
      count(totals.checkpoints, 'checkpoint'),
      count(totals.compactions, 'compaction'),
      count(totals.failures, 'failure'),
    ].join(', '),
    '',
    ...usageChart(timeline.usage),
    '',
    ...(omitted > 0 ? [`Not shown: ${count(omitted, 'earlier event')}. Raise --limit to see more.`] : []),
    ...(hasUsage
      ? table(rows, 3)
      : table(
          rows.map((row) => row.toSpliced(2, 1)),
          2,
        )),
    ...(unreadable_lines > 0 ? [`Skipped ${count(unreadable_lines, 'unreadable journal line')}.`] : []),
  ];
}

/** What it was, the context's size, and its text. Only the main agent's prompts are the user's. */
function cells(event: TimelineEvent, isMainAgent: boolean): [string, string, string] {
  switch (event.type) {
    case 'turn': {
      const text = event.text === null ? '(prompt not recorded)' : `${isMainAgent ? '>' : '|'} ${event.text}`;
      return [`turn ${event.turn}`, event.usage ? shortUsage(event.usage) : '', text];
    }
    case 'checkpoint':
      return [
        `checkpoint ${event.generation}`,
        '',
        event.text ? `${event.reason}: ${event.text}` : event.reason,
      ];
    case 'compaction':
      return ['COMPACTION', '', event.finished ? '' : 'began; its end was not reported'];
    case 'failure':
      return ['FAILED', '', `${event.of}: ${event.text}`];
    case 'inherited':
      return ['resumed', '', `from checkpoint ${event.capsule_id}`];
    case 'end':
      return ['ended', '', ''];
  }
}

/** Shares of the window, unless more readings have a count than a share; then tokens, scaled to their peak. */
function usageChart(readings: Usage[]): string[] {
  if (readings.length === 0) return ['Context: not reported by the host. See `harn statusline --help`.'];
  const shares = readings.flatMap(({ used_percent }) => used_percent ?? []);
  const tokens = readings.flatMap(({ used_tokens }) => used_tokens ?? []);
  const isShare = shares.length >= tokens.length;
  const values = isShare ? shares : tokens;
  const peak = values.reduce((most, value) => Math.max(most, value), 0);
  const top = isShare ? 100 : Math.max(1, peak);
  const label = (value: number): string =>
    shortUsage(isShare ? { used_percent: value } : { used_tokens: value });
  const heights = columns(values).map((value) =>
    Math.max(1, Math.round((value / top) * CHART_ROWS * BARS.length)),
  );
  const chart = Array.from({ length: CHART_ROWS }, (_, row) => {
    const floor = (CHART_ROWS - 1 - row) * BARS.length;
    const bars = heights.map((height) => BARS[Math.min(height - floor, BARS.length) - 1] ?? ' ').join('');
    const mark = { 0: label(top), [CHART_ROWS - 1]: label(0) }[row] ?? '';
    return `${mark.padStart(6)} │${bars}`.trimEnd();
  });
  return [wrap(`Context: ${describeUsage(readings.at(-1))}; peak ${label(peak)}`), ...chart];
}

/** A column shows the highest of its readings, so that no peak is lost. Few readings get wider bars. */
function columns(values: number[]): number[] {
  const width = Math.min(
    CHART_COLUMNS,
    values.length * Math.max(1, Math.min(3, Math.floor(CHART_COLUMNS / values.length))),
  );
  return Array.from({ length: width }, (_, column) => {
    const start = Math.floor((column * values.length) / width);
    const end = Math.floor(((column + 1) * values.length) / width);
    return Math.max(...values.slice(start, Math.max(start + 1, end)));
  });
}

function shortUsage({ used_percent, used_tokens = 0 }: Partial<Usage>): string {
  if (used_percent !== undefined) return `${Math.round(used_percent)}%`;
  return inThousands(used_tokens);
}
