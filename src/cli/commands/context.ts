import type { Command } from 'commander';
import { HarnError } from '#base/errors';
import { printableJson } from '#base/text/quote';
import { findReader, resolveInstance, type SessionChoice } from '#session/resolve';
import { DEFAULT_MAX_EVENTS } from '#tasks/recent-events';
import { type ContextRequest, gatherContext, type TaskContext } from '#views/context/context';
import { contextAsMarkdown, graphGaps } from '#views/context/markdown';
import { drawMermaid } from '#views/context/mermaid';
import { choice, currentProject, type JsonOption, wholeNumber, withExample } from '../options.ts';
import { print, warn } from '../output.ts';
import { sinceTime } from '../since.ts';
import { writeOutput } from '../write-output.ts';

const FORMATS = ['json', 'markdown', 'mermaid'] as const;
const NOT_DRAWN = ['includeEvents', 'maxEvents', 'since', 'includeDecisions', 'includeRelatedTasks'] as const;

interface ContextFlags extends ContextRequest, SessionChoice, JsonOption {
  format?: (typeof FORMATS)[number];
  output?: string;
}

export function registerContext(program: Command): void {
  const command = program
    .command('context')
    .description('print the task and its surroundings, for a prompt')
    .option('--task <ref>', 'the task (default: the bound one)')
    .option('--session <id>', 'the session whose task it is')
    .option('--include-events', "add the task's recent events")
    .option('--max-events <n>', `how many events (default: ${DEFAULT_MAX_EVENTS})`, wholeNumber)
    .option('--since <time>', 'only events since a time, or in the last 2h, 3d, ...', sinceTime)
    .option('--include-decisions', "add the task's and the project's decisions")
    .option('--include-related-tasks', 'add the tasks that are linked to it')
    .option('--include-graph', 'add the files that it changed, and their imports')
    .option('--file <path>', 'add the graph, narrowed to a file and its neighbours')
    .option('--full', 'add events, decisions, related tasks and the graph')
    .option('--compact', 'shorten the graph, and print JSON on one line')
    .addOption(choice('--format <format>', 'json by default; mermaid draws the graph', FORMATS))
    .option('--json', 'the same as --format json')
    .option('--output <path>', 'also write the result to a file')
    .action(runContext);
  withExample(
    command,
    'harn context --full --format markdown',
    'harn context --since 2h',
    'harn context --file src/client.ts --format mermaid',
  );
}

async function runContext(flags: ContextFlags): Promise<void> {
  const { format = 'json' } = flags;
  if (flags.json && format !== 'json')
    throw new HarnError('conflicting_flags', `--json and --format ${format} differ. Give only one.`);
  const project = await currentProject();
  const { reader, ambiguity } = findReader(() => resolveInstance(project, flags));
  const includeGraph = flags.includeGraph || format === 'mermaid';
  const context = await gatherContext(project, reader, { ...flags, includeGraph });
  const text = render(context, flags);
  if (flags.output !== undefined) await writeOutput(project, flags.output, `${text}\n`);
  print(text);
  if (ambiguity && flags.task === undefined) warn(`this is the worktree's task. ${ambiguity}`);
  for (const warning of warnings(context, flags)) warn(warning);
}

function render(context: TaskContext, { format, compact = false }: ContextFlags): string {
  if (format === 'markdown') return contextAsMarkdown(context, compact).join('\n');
  if (format === 'mermaid' && context.graph) return drawMermaid(context.graph).join('\n');
  return printableJson(context, compact ? undefined : 2);
}

function* warnings(
  { graph, currentTask, recentEvents }: TaskContext,
  flags: ContextFlags,
): Generator<string> {
  if (graph?.nodes.length === 0 && !currentTask)
    yield 'the graph is empty, as there is no task. Name one with --task, or a file with --file.';
  if (flags.format === 'markdown' && flags.compact && !graph && !recentEvents)
    yield '--compact shortens the graph and the events, and neither was asked for.';
  if (flags.format !== 'mermaid' || !graph) return;
  if (NOT_DRAWN.some((flag) => flags[flag] !== undefined))
    yield 'a diagram holds only the graph. Use --format json or markdown for the rest.';
  yield* graphGaps(graph);
}
