import { ownCommand } from '#base/own-command';
import type { Milestone, Settings } from '#base/settings/settings';

const MILESTONES: Record<Milestone, string> = {
  task_completed: 'when a task is complete',
  tests_passing: 'when failing tests start to pass',
  before_risky_change: 'before a risky change',
  before_stopping: 'before you stop with work unfinished',
};

/** What the `prompt` and `auto` modes ask of the agent. `script` mode asks nothing. */
export function checkpointGuidance({ checkpoints: { mode, milestones } }: Settings): string | undefined {
  if ((mode !== 'prompt' && mode !== 'auto') || milestones.length === 0) return undefined;
  const when = [...new Set(milestones)].map((milestone) => MILESTONES[milestone]).join(', and ');
  const what =
    mode === 'auto'
      ? 'write a checkpoint without asking'
      : 'propose a written checkpoint and ask the user first';
  return `harn: ${when}, ${what}. The command: ${ownCommand('checkpoint create "MESSAGE" --done "..." --remaining "..." --next "..."')}.`;
}
