import type { Command } from 'commander';
import { ADAPTER_IDS } from '../../../adapters/index.ts';
import { createCheckpoint } from '../../capsule/create.ts';
import { SENSITIVITIES, type Sensitivity } from '../../config/schema.ts';
import type { Reason } from '../../journal/entries.ts';
import { instancesInEnvironment } from '../../sessions/instance.ts';
import { resolveInstance, type SessionChoice } from '../../sessions/resolve.ts';
import { shownPath } from '../apply-plan.ts';
import {
  choice,
  currentProject,
  type JsonOption,
  repeatable,
  withExample,
  withSessionOptions,
} from '../options.ts';
import { printResult } from '../output.ts';

interface CreateFlags extends SessionChoice, JsonOption {
  note?: string[];
  reason: Reason;
  stream?: string;
  sensitivity?: Sensitivity;
}

const TYPED_REASONS: Reason[] = ['manual', 'pressure', 'pre_compact', 'session_end'];

export function registerCreate(checkpoint: Command): void {
  const create = withSessionOptions(checkpoint.command('create'))
    .description('save a checkpoint now')
    .argument('[message]', 'what this checkpoint is')
    .option('--note <text>', 'a note for the next briefing; repeatable', repeatable)
    .addOption(choice('--reason <reason>', 'why it is made', TYPED_REASONS).default('manual'))
    .addOption(choice('--adapter <id>', 'the host of a session that is not known yet', ADAPTER_IDS))
    .option('--stream <name>', 'the line of work (default: the branch)')
    .addOption(
      choice('--sensitivity <level>', 'project also writes a copy that you can commit', SENSITIVITIES),
    )
    .option('--json', 'print JSON')
    .action(async (message: string | undefined, flags: CreateFlags) => {
      const project = await currentProject();
      const { reason, stream, sensitivity } = flags;
      const author = instancesInEnvironment().length > 0 ? 'agent' : 'operator';
      const request = {
        reason,
        author,
        message,
        report: { notes: flags.note },
        stream,
        sensitivity,
      } as const;
      const { capsule, path, sharedPath } = await createCheckpoint(
        project,
        resolveInstance(project, flags),
        request,
      );
      const { capsule_id, generation } = capsule;
      printResult(
        flags,
        { capsule_id, generation, path, phase: 'checkpointed', shared_path: sharedPath },
        () => [
          `Saved checkpoint ${generation}: ${capsule_id}`,
          shownPath(path),
          ...(sharedPath ? [`Shared copy, for you to commit: ${shownPath(sharedPath)}`] : []),
        ],
      );
    });
  withExample(create, 'harn checkpoint create --note "the flaky test is client.test.ts"');
}
