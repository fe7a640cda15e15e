import { type Command, Option } from 'commander';
import { ADAPTER_IDS } from '#adapters/index';
import { HarnError } from '#base/errors';
import { SENSITIVITIES } from '#base/settings/settings';
import { byteLength } from '#base/text/clip';
import { count } from '#base/text/format';
import type { Checkpoint } from '#capsule/create';
import { diffCaveat, MAX_DIFF_BYTES } from '#capsule/diff';
import { limitsMet, uncommittedCount } from '#capsule/repo';
import { createTypedCheckpoint, type TypedCheckpoint } from '#capsule/typed';
import { chooseSession } from '#recovery/work/choose';
import type { Reason } from '#session/journal/entries';
import type { SessionChoice } from '#session/resolve';
import { sayChosen } from '../chosen.ts';
import { mistypedName } from '../mistyped.ts';
import { choice, currentProject, type JsonOption, withExample, withInstanceOptions } from '../options.ts';
import { printResult, shownPath, warn } from '../output.ts';
import { type ReportFlags, reportFrom, withReportOptions } from '../report-options.ts';

interface CreateFlags
  extends SessionChoice,
    JsonOption,
    ReportFlags,
    Pick<TypedCheckpoint, 'reason' | 'stream' | 'sensitivity' | 'task' | 'includeDiff'> {
  git: boolean;
}

const TYPED_REASONS: Reason[] = ['manual', 'pressure', 'pre_compact', 'session_end'];

export function registerCreate(checkpoint: Command): void {
  const create = withInstanceOptions(withReportOptions(checkpoint.command('create', { isDefault: true })))
    .description('save a checkpoint now (the default command)')
    .argument('[message]', 'what this checkpoint is')
    .option('--task <ref>', "its task (default: the session's, else the worktree's)")
    .option('--no-git', 'do not record the checkout')
    .addOption(
      new Option(
        '--include-diff',
        `store the uncommitted diff, redacted, up to ${MAX_DIFF_BYTES / 1024} KiB`,
      ).conflicts('git'),
    )
    .addOption(choice('--reason <reason>', 'why it is made', TYPED_REASONS).default('manual'))
    .addOption(choice('--adapter <id>', 'the host of a session that is not known yet', ADAPTER_IDS))
    .option('--stream <name>', 'the stream (default: the branch)')
    .addOption(
      choice('--sensitivity <level>', 'project also writes a copy that you can commit', SENSITIVITIES),
    )
    .option('--json', 'print JSON')
    .action(async (message: string | undefined, flags: CreateFlags) => {
      // The hook below sees only the first word, and flags may come before the message.
      if (checkpoint.args[0] !== 'create') refuseMistyped(checkpoint, message);
      const chosen = await chooseSession(await currentProject(), flags, { isWrite: true });
      const { reason, stream, sensitivity, task, includeDiff } = flags;
      const request = { reason, stream, sensitivity, task, includeDiff, skipCheckout: !flags.git };
      const saved = await createTypedCheckpoint(chosen.project, chosen.instance, {
        ...request,
        message,
        report: reportFrom(flags),
      });
      printSaved(saved, flags);
      sayChosen(chosen, flags);
    });
  // Before `create` parses, or it would complain of the flags that were meant for the other command.
  checkpoint.hook('preSubcommand', (_, chosen) => {
    if (chosen === create && checkpoint.args[0] !== 'create') refuseMistyped(checkpoint, checkpoint.args[0]);
  });
  withExample(
    create,
    'harn checkpoint create "Backoff is in" --done "Backoff helper" \\',
    '  --remaining "CLI flags" --note "the flaky test is client.test.ts"',
  );
}

function refuseMistyped(checkpoint: Command, word: string | undefined): void {
  const names = checkpoint.commands.map((command) => command.name());
  const meant = word && mistypedName(word, names);
  if (!meant) return;
  const cause = word === meant ? `flags go after '${word}'` : `unknown command '${word}'`;
  throw new HarnError(
    'usage',
    `${cause}. Did you mean \`harn checkpoint ${meant}\`?\nTo use the word as a message: harn checkpoint create ${word}`,
  );
}

function printSaved(
  { capsule, path, sharedPath, captured }: Checkpoint,
  flags: JsonOption & { git: boolean },
): void {
  const { capsule_id, generation, task } = capsule;
  const diff_bytes = captured?.diff && byteLength(captured.diff.text);
  const file_count = uncommittedCount(capsule);
  const json = {
    capsule_id,
    generation,
    path,
    phase: 'checkpointed',
    shared_path: sharedPath,
    task_id: task?.id,
    diff_bytes,
    file_count,
  };
  printResult(flags, json, () => [
    `Saved checkpoint ${generation}${task ? ` for ${task.display_id}` : ''}: ${capsule_id}`,
    shownPath(path),
    ...(task && file_count !== null ? [`${count(file_count, 'uncommitted file')}.`] : []),
    ...(diff_bytes === undefined
      ? []
      : [`Stored the diff: ${diff_bytes} of at most ${MAX_DIFF_BYTES} bytes.`]),
    ...(sharedPath ? [`Shared copy, for you to commit: ${shownPath(sharedPath)}`] : []),
  ]);
  for (const note of limitsMet(capsule.repo)) warn(note);
  const { unknown_reason, vcs_backend } = capsule.repo;
  if (unknown_reason && vcs_backend !== 'none' && flags.git)
    warn(`the checkout was not recorded: ${unknown_reason}.`);
  if (captured?.problem) warn(`no diff was stored: ${captured.problem}.`);
  for (const caveat of captured?.diff ? diffCaveat(captured.diff) : []) warn(caveat);
}
