import type { Command } from 'commander';
import { ADAPTERS, findAdapter } from '#adapters/index';
import { HarnError } from '#base/errors';
import { quoteName } from '#base/text/quote';
import { checkpointForHandoff } from '#handover/work-to-hand-over';
import { choiceOf } from '#recovery/work/choose';
import type { SessionChoice } from '#session/resolve';
import { sayChosen } from '../chosen.ts';
import { choice, currentProject, type JsonOption, sessionOption, withExample } from '../options.ts';
import { printResult, warn } from '../output.ts';
import { registerList, registerLoad } from './handoff-load.ts';
import { registerSave } from './handoff-save.ts';

type HandoffFlags = SessionChoice & JsonOption & { to?: string; print?: boolean };

const LAUNCHABLE = ADAPTERS.filter((adapter) => adapter.launch).map(({ id }) => id);
const USAGE = `Give --to ${LAUNCHABLE.join('|')}, or one of save, load and list.`;

export function registerHandoff(program: Command): void {
  const handoff = program.command('handoff').description('hand the work to another agent, or write it down');
  registerSave(handoff);
  registerLoad(handoff);
  registerList(handoff);
  handoff
    .addOption(choice('--to <host>', 'checkpoint, and start this host with the briefing', LAUNCHABLE))
    .option('--print', 'print the briefing instead of starting the host')
    .addOption(sessionOption())
    .option('--json', 'print the briefing as JSON instead of starting the host')
    .helpCommand(true)
    .allowExcessArguments()
    .hook('preSubcommand', () => {
      const { to, print } = handoff.opts<HandoffFlags>();
      if (to || print) throw new HarnError('usage', `--to and --print take no subcommand. ${USAGE}`);
    })
    .action(async (flags: HandoffFlags) => {
      const [stray] = handoff.args;
      if (stray !== undefined) throw new HarnError('usage', `Unknown command ${quoteName(stray)}. ${USAGE}`);
      const to = findAdapter(flags.to);
      if (!to) throw new HarnError('usage', USAGE);
      const { launchHost, prepareHandoff } = await import('../../handover/launch.ts');
      const { importForHandoff } = await import('../../handover/import/with-native.ts');
      const here = await currentProject();
      const imported = await importForHandoff(here, flags, warn);
      const stored = imported
        ? { ...imported.checkpoint, choice: await choiceOf(imported.work) }
        : await checkpointForHandoff(here, flags);
      const { project } = stored.choice;
      const prepared = await prepareHandoff(project, stored);
      sayChosen(stored.choice, flags, { isData: true });
      if (flags.print || flags.json) printResult(flags, prepared, ({ briefing }) => [briefing]);
      else await launchHost(project, to, prepared);
    });
  withExample(handoff, `harn handoff --to ${LAUNCHABLE.at(-1)}`, 'harn handoff save retry-backoff');
}
