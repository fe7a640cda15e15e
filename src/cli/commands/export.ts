import type { Command } from 'commander';
import { DEFAULT_INSTRUCTION_FILE, INSTRUCTION_FILES } from '#adapters/instruction-files';
import { block, table } from '#base/text/layout';
import { applyAsOwn } from '#checkout/own-writes';
import type { ExportRequest, PlannedExport } from '#handover/export/export';
import { approveTargets } from '../apply-plan.ts';
import { sayChosen } from '../chosen.ts';
import { currentProject, type JsonOption, repeatableChoice, withExample } from '../options.ts';
import { printResult, shownPath, warn } from '../output.ts';

const OUTCOMES: Record<PlannedExport['files'][number]['action'], string> = {
  created: 'Created',
  updated: 'Updated',
  unchanged: 'Nothing to change in',
  removed: 'Removed the block from',
  no_block: 'No block to remove in',
};

export function registerExport(program: Command): void {
  const ids = INSTRUCTION_FILES.map(({ id }) => id);
  const command = program
    .command('export')
    .description("write the state of the work into an agent's instruction file")
    .addOption(
      repeatableChoice(
        '--to <agent>',
        `whose file, if not ${DEFAULT_INSTRUCTION_FILE.file}; repeatable`,
        ids,
      ),
    )
    .option('--output <path>', 'write to this file instead')
    .option('--include-prompts', "add the user's prompts and pins, which stay out by default")
    .option('--remove', 'take the block out, leaving the file as it was')
    .option('--json', 'print JSON')
    .action(async (flags: ExportRequest & JsonOption) => {
      const project = await currentProject();
      const { planExport } = await import('../../handover/export/export.ts');
      const { plan, files, warnings, work } = await planExport(project, flags);
      await approveTargets(plan, project);
      applyAsOwn(project, plan);
      for (const warning of warnings) warn(warning);
      printResult(flags, { files }, () =>
        files.map(({ path, action }) => `${OUTCOMES[action]} ${shownPath(path)}`),
      );
      sayChosen({ work }, flags, { isData: true });
    });
  withExample(command, 'harn export', `harn export --to ${ids[0]} --to ${ids[1]}`, 'harn export --remove');
  command.addHelpText('after', () =>
    block('Files, by --to:', table(INSTRUCTION_FILES.map(({ id, file }) => [id, file]))).join('\n'),
  );
}
