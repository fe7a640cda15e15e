import type { Command } from 'commander';
import { wrap } from '#base/text/layout';
import { correctCheckpoint } from '#capsule/correct';
import { readSharedCapsules } from '#capsule/shared';
import { currentProject, type JsonOption, withExample } from '../options.ts';
import { printResult, warn } from '../output.ts';
import { type ReportFlags, reportFrom, withReportOptions } from '../report-options.ts';

export function registerCorrect(checkpoint: Command): void {
  const correct = withReportOptions(checkpoint.command('correct'))
    .summary("correct a checkpoint's report")
    .description(
      'Correct a report. Each flag replaces its whole list, and "" empties it. The original never changes.',
    )
    .argument('<id>', "the checkpoint's id or a unique prefix")
    .option('--json', 'print JSON')
    .action(async (id: string, flags: ReportFlags & JsonOption) => {
      const project = await currentProject();
      const { correction, fields } = await correctCheckpoint(project, id, reportFrom(flags));
      const { capsule_id } = correction;
      printResult(flags, { ...correction, fields }, () => [
        wrap(`Corrected ${capsule_id}: ${fields.join(', ')}.`),
      ]);
      if (readSharedCapsules(project).some(({ capsule }) => capsule.capsule_id === capsule_id))
        warn('its shared copy still holds the original report. Share a new checkpoint to tell others.');
    });
  withExample(correct, 'harn checkpoint correct 01JF3Q8Z5T --remaining "Only the docs" --blocker ""');
}
