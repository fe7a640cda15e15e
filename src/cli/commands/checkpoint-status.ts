import type { Command } from 'commander';
import { ago } from '#base/text/format';
import { fieldLines } from '#base/text/layout';
import { type CheckpointStatus, checkpointStatus } from '#capsule/status';
import { chooseSession } from '#recovery/work/choose';
import { hostName, type Instance, instanceId } from '#session/instance';
import type { SessionChoice } from '#session/resolve';
import { describeUsage } from '#views/terminal/usage';
import { sayChosen } from '../chosen.ts';
import { currentProject, type JsonOption, withExample, withInstanceOptions } from '../options.ts';
import { printResult, shownPath } from '../output.ts';

export function registerStatus(checkpoint: Command): void {
  const status = withInstanceOptions(checkpoint.command('status'))
    .description("show a session's phase and latest checkpoint")
    .option('--json', 'print JSON')
    .action(async (flags: SessionChoice & JsonOption) => {
      const here = await currentProject({ allowBrokenSettings: true });
      const { project, instance, work } = await chooseSession(here, flags, { isAboutAgent: true });
      const state = checkpointStatus(project, instance);
      const { sessionId: session_id, adapterId: adapter, source } = instance;
      const identity = { session_id, instance_id: instanceId(instance), adapter, source };
      sayChosen({ work }, flags);
      printResult(flags, { state, identity }, () => statusLines(state, instance));
    });
  withExample(status, 'harn checkpoint status --json');
}

function statusLines(state: CheckpointStatus, instance: Instance): string[] {
  const rows: [string, string | null | undefined][] = [
    ['Session', `${instance.sessionId} (${hostName(instance.adapterId)})`],
    ['Instance', instance.agentId],
    ['Phase', state.phase],
    ['Reason', state.degraded_reason],
    [
      'Generation',
      state.checkpointed_at ? `${state.generation}, ${ago(state.checkpointed_at)}` : '0 (no checkpoint yet)',
    ],
    ['Context', describeUsage(state.latest_context)],
    ['File', state.latest_capsule && shownPath(state.latest_capsule)],
    ['Settings', state.settings_error && `${state.settings_error} Hooks use the last valid settings.`],
    ...state.warnings.map((warning): [string, string] => ['Warning', warning]),
  ];
  return fieldLines(rows);
}
