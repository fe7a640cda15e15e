import { count } from '#base/text/format';
import { codeSpan, oneLine } from '#base/text/quote';
import { REPORT_FIELDS, type Report } from '#session/work';
import { markdownText } from '../markdown/text.ts';
import type { TaskContext } from './context.ts';
import type { Graph, GraphEdge } from './graph.ts';

/** The context as a page for a prompt. With `compact`, events lose their times. */
export function contextAsMarkdown(context: TaskContext, compact: boolean): string[] {
  const { currentTask: task, progress, latestReport, recentEvents, decisions, relatedTasks, graph } = context;
  return [
    `# Context: ${text(context.projectName)}`,
    '',
    `- Project id: ${codeSpan(context.projectId)}`,
    ...checkoutLines(context),
    task
      ? `- Task: ${task.displayId} (${task.dropped ? 'Dropped' : task.status}): ${text(task.title)}`
      : '- Task: none. `harn task start REF` binds one.',
    ...section(
      'Open items',
      progress.map((item) => `${item.displayId} (${item.itemType}): ${text(item.text)}`),
    ),
    ...section(
      'Decisions',
      decisions?.map(
        (decision) => text(decision.text) + (decision.why ? ` (why: ${text(decision.why)})` : ''),
      ),
    ),
    ...section(
      'Related tasks',
      relatedTasks?.map(
        ({ relation, displayId, status, dropped, title }) =>
          `${relation.replace('_', ' ')} ${displayId} (${dropped ? 'Dropped' : status}): ${text(title)}`,
      ),
    ),
    ...section('Latest report', latestReport === undefined ? undefined : reportItems(latestReport)),
    ...section(
      'Recent events',
      recentEvents?.map(
        ({ at, eventType, summary }) => `${compact ? '' : `${at} `}${eventType}: ${text(summary)}`,
      ),
    ),
    ...section('Graph', graph && graphItems(graph)),
  ];
}

/** What the graph does not know, in sentences. */
export function graphGaps({ unread = [], omittedFiles }: Graph): string[] {
  return [
    ...unread.map(({ path, reason }) => `The imports of ${codeSpan(path)} are not known: ${reason}.`),
    ...(omittedFiles ? [`Left out: ${count(omittedFiles, 'more changed file')}.`] : []),
  ];
}

function checkoutLines({ branch, head, stream, checkoutUnknown }: TaskContext): string[] {
  if (checkoutUnknown) return [`- Branch and head: unknown (${text(checkoutUnknown)})`];
  return [
    `- Branch: ${branch ? codeSpan(branch) : 'none (detached)'}`,
    `- Head: ${head ? codeSpan(head) : 'no commit yet'}`,
    ...(stream === branch ? [] : [`- Stream: ${codeSpan(stream)}`]),
  ];
}

function reportItems(report: Report | null): string[] {
  return REPORT_FIELDS.flatMap((field) => report?.[field].map((entry) => `${field}: ${text(entry)}`) ?? []);
}

function graphItems(graph: Graph): string[] {
  const names = new Map(
    graph.nodes.map(({ id, type, name, exists }) => [
      id,
      type === 'task' ? 'The task' : codeSpan(name) + (exists === false ? ' (gone)' : ''),
    ]),
  );
  const detail = ({ checkpoints, specifier }: GraphEdge): string => {
    if (checkpoints) return ` in ${count(checkpoints, 'checkpoint')}`;
    return specifier ? ` as ${codeSpan(specifier)}` : '';
  };
  const edges = graph.edges.map(
    (edge) => `${names.get(edge.src)} ${edge.rel} ${names.get(edge.dst)}${detail(edge)}`,
  );
  const alone = graph.nodes.filter(({ type }) => edges.length === 0 && type === 'file');
  return [
    ...edges,
    ...alone.map(({ id }) => `${names.get(id)} has no import edge in this graph`),
    ...graphGaps(graph),
  ];
}

/** Undefined items were not asked for. */
function section(title: string, items: string[] | undefined): string[] {
  if (!items) return [];
  return ['', `## ${title}`, '', ...(items.length > 0 ? items.map((item) => `- ${item}`) : ['None.'])];
}

function text(value: string): string {
  return markdownText(oneLine(value));
}
