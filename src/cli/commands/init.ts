import type { Command } from 'commander';
import { ADAPTER_IDS } from '#adapters/index';
import { locate } from '#base/project/locate';
import type { Project } from '#base/project/project';
import {
  MODES,
  type Mode,
  SENSITIVITIES,
  type Sensitivity,
  type Settings,
  TRANSCRIPT_LEVELS,
} from '#base/settings/settings';
import { wrap } from '#base/text/layout';
import { type InitOptions, planInit } from '#setup/init';
import { applySetup, emptySetup, type Setup, takeSteps } from '#setup/setup';
import { planUninstall } from '#setup/uninstall';
import { approveTargets, confirmOrStop, describePlan } from '../apply-plan.ts';
import { confirm } from '../ask.ts';
import { choice, currentProject, repeatableChoice, withExample } from '../options.ts';
import { print, warn } from '../output.ts';

interface SetupFlags {
  adapter?: string[];
  global?: boolean;
  plugin?: boolean;
  yes?: boolean;
  dryRun?: boolean;
}

interface InitFlags extends SetupFlags {
  checkpoints?: Mode;
  checkpointStop?: boolean;
  sensitivity?: Sensitivity;
  transcript?: Settings['transcript'];
  statusline?: boolean;
  mcp?: boolean;
  team?: boolean;
  skills: boolean;
}

export function registerInit(program: Command): void {
  const init = withSetupFlags(program.command('init').description("wire harn into your coding agents' hooks"))
    .addOption(choice('--checkpoints <mode>', 'who writes checkpoints; off removes the hooks', MODES))
    .option('--checkpoint-stop', 'also checkpoint after each reply')
    .option('--no-checkpoint-stop', 'stop doing that')
    .addOption(
      choice('--sensitivity <level>', 'project also writes copies that you can commit', SENSITIVITIES),
    )
    .addOption(
      choice('--transcript <level>', "what hooks may read of the host's transcript", TRANSCRIPT_LEVELS),
    )
    .option('--statusline', 'show context usage and the phase in the status line')
    .option('--mcp', "give agents harn's MCP tools, and record tool calls faster through that server")
    .option('--no-mcp', 'remove the server, and record through commands again')
    .option('--plugin', "install as each host's plugin, for every Git repository")
    .option('--team', 'write entries that you can commit, which find harn on PATH')
    .option('--no-skills', 'do not install the two handoff skills')
    .action(async (flags: InitFlags) => {
      const project = await currentProject({
        allowBrokenSettings: flags.checkpoints === 'off',
        location: locate(process.cwd()),
      });
      const { checkpoints: mode, checkpointStop: checkpointOnStop, statusline: statusLine } = flags;
      const { sensitivity, mcp, skills, team, transcript } = flags;
      const options = {
        ...target(flags),
        mode,
        checkpointOnStop,
        sensitivity,
        statusLine,
        mcp,
        skills,
        team,
        transcript,
      };
      await carryOut(project, await planInit(project, options), flags);
      // Outside Git, the store is what marks the project's directory.
      if (!flags.dryRun && options.scope === 'project' && mode !== 'off') project.store.makeDirectory('.');
      if (!flags.dryRun && !flags.yes && mode !== 'off' && process.stdin.isTTY)
        await askAboutTranscript(project);
    });
  withExample(
    init,
    'harn init --plugin',
    'harn init',
    `harn init --adapter ${ADAPTER_IDS[0]} --yes`,
    'harn init --mcp --statusline',
    'harn init --team',
  );

  const uninstall = withSetupFlags(
    program.command('uninstall').description('remove what init wrote, and nothing else'),
  )
    .option('--plugin', 'only the plugin')
    .option('--no-plugin', 'all but the plugin')
    .action(async (flags: SetupFlags) => {
      const project = await currentProject({ allowBrokenSettings: true, location: locate(process.cwd()) });
      await carryOut(project, await planUninstall(project, target(flags)), flags);
    });
  withExample(uninstall, 'harn uninstall --yes');
}

function withSetupFlags(command: Command): Command {
  return command
    .addOption(repeatableChoice('--adapter <id>', 'only this host; repeatable', ADAPTER_IDS))
    .option('--global', 'your own settings, for every Git repository')
    .option('-y, --yes', 'do not ask')
    .option('--dry-run', 'show the changes and write nothing');
}

function target(flags: SetupFlags): Pick<InitOptions, 'adapterIds' | 'scope' | 'plugin'> {
  const { adapter = [], global, plugin } = flags;
  return { adapterIds: adapter, scope: global || plugin ? 'user' : 'project', plugin };
}

async function carryOut(project: Project, setup: Setup, flags: SetupFlags): Promise<void> {
  const { plan, steps, notices, warnings } = setup;
  const hasChanges = !plan.isEmpty || steps.length > 0;
  // A command is not wrapped, so that it can be copied.
  const stepLines = steps.flatMap(({ summary, details }) => [
    summary,
    ...details.map((line) => `    ${line}`),
  ]);
  print(...(plan.isEmpty && hasChanges ? [] : describePlan(plan)), ...stepLines);
  for (const warning of new Set(warnings)) warn(warning);
  if (hasChanges && flags.dryRun) return print('', 'Dry run: nothing was written.');
  if (hasChanges) {
    await confirmOrStop('Write these changes?', flags.yes);
    if (target(flags).scope === 'project') await approveTargets(plan, project);
    applySetup(setup);
    await takeSteps(setup);
    print('', 'Done. Sessions that start from now on have the change.');
  }
  for (const notice of new Set(notices)) print('', wrap(notice));
}

/** The answer goes in the user's own settings, so that it is asked for once and never committed. */
async function askAboutTranscript(project: Project): Promise<void> {
  const { isTranscriptUndecided, planTranscript } = await import('../../setup/transcript-setting.ts');
  if (!isTranscriptUndecided(project)) return;
  print('');
  const isWanted = await confirm(
    "May checkpoints also read the host's own transcript, in all your projects? They then know of rewinds, exit codes and plans that hooks are not told.",
  );
  const setup = emptySetup();
  planTranscript(setup, project, { scope: 'user', transcript: isWanted ? 'full' : 'off' });
  applySetup(setup);
  print(...describePlan(setup.plan), 'Edit that line, or use `harn init --transcript`, to change it.');
}
