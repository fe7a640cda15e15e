import type { Command } from 'commander';
import type { Project } from '#base/project/project';
import { type CheckpointFilters, listCheckpoints } from '#capsule/list';
import { currentStream } from '#checkout/stream';
import { settleAll } from '#recovery/settle';
import { resolveInstance } from '#session/resolve';
import { requireTask } from '#tasks/binding';
import { ownLedger } from '#tasks/ledger/ledger';
import { checkpointRow, checkpointsAsMarkdown, checkpointsAsText } from '#views/terminal/checkpoint-list';
import { choice, currentProject, type JsonOption, wholeNumber, withExample } from '../options.ts';
import { print, printJson, warn } from '../output.ts';
import { viewedTask } from '../task-options.ts';

/** A filter with no value is `true`, and means the current one. */
interface ListFlags extends JsonOption, Partial<Record<'task' | 'stream' | 'session', string | true>> {
  limit: number;
  format: string;
}

export function registerList(checkpoint: Command): void {
  const list = checkpoint
    .command('list')
    .description("list the project's checkpoints, newest first")
    .option('--task [ref]', "only this task's (with no value: the bound one)")
    .option('--stream [name]', "only this stream's (with no value: the current one)")
    .option('--session [id]', "only this session's (with no value: the one at work here)")
    .option('--limit <n>', 'at most this many', wholeNumber, 50)
    .addOption(choice('--format <format>', 'how to print', ['text', 'markdown', 'json']).default('text'))
    .option('--json', 'the same as --format json')
    .action(async (flags: ListFlags) => {
      const project = await currentProject();
      const filters = await filtersFrom(project, flags);
      const found = listCheckpoints(project, { ...filters, limit: flags.limit + 1, onUnreadable: warn });
      const shown = await settleAll(project, found.slice(0, flags.limit));
      const rows = shown.map((stored) => checkpointRow(project.store, stored));
      if (flags.json || flags.format === 'json') printJson(rows);
      else if (found.length === 0) print(emptyState(filters));
      else print(...(flags.format === 'markdown' ? checkpointsAsMarkdown(rows) : checkpointsAsText(rows)));
      if (found.length > flags.limit && list.getOptionValueSource('limit') === 'default')
        warn(`these are the newest ${flags.limit}. Raise --limit to see older ones.`);
    });
  withExample(list, 'harn checkpoint list --task CTX-0001 --format markdown');
}

async function filtersFrom(project: Project, flags: ListFlags): Promise<CheckpointFilters> {
  const named = (value: string | true | undefined): string | undefined =>
    value === true ? undefined : value;
  const given = { task: named(flags.task), session: named(flags.session) };
  const filters: CheckpointFilters = {};
  if (flags.task !== undefined)
    filters.taskId = requireTask(viewedTask({ project, ledger: await ownLedger(project) }, given)).id;
  if (flags.stream !== undefined) filters.stream = await currentStream(project, named(flags.stream));
  if (flags.session !== undefined) filters.sessionId = resolveInstance(project, given).sessionId;
  return filters;
}

function emptyState(filters: CheckpointFilters): string {
  return Object.keys(filters).length > 0
    ? 'No checkpoints match. `harn checkpoint list` shows them all.'
    : 'No checkpoints yet. Save one with: harn checkpoint "MESSAGE"';
}
