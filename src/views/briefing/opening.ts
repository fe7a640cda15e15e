import { ownCommand } from '#base/own-command';
import { ago } from '#base/text/format';
import { oneLine, quoteName } from '#base/text/quote';
import type { WorkView } from '#recovery/view';
import { GAP_CAUSES } from '#session/gap';
import { describeCheckpoint } from '../describe-checkpoint.ts';

/** Says what a briefing is, where it comes from, and what it may lack. */
export function openingOf(view: WorkView): string {
  const { gap } = view;
  if (!gap) return originOf(view);
  return `${originOf(view)} The record has a gap, so edits, commands and checks may be missing: harn's MCP server, which records tool calls, ${GAP_CAUSES[gap.cause]} (noticed ${ago(gap.at)}).`;
}

function originOf({
  audience,
  checkpoint,
  task,
  problem,
  loss,
  otherWorktree,
  isImported,
}: WorkView): string {
  if (audience === 'same agent') {
    const saved =
      checkpoint && `checkpoint ${checkpoint.capsule.generation}, ${ago(checkpoint.capsule.created_at)}`;
    const faults = [...new Set([problem, loss])].filter(Boolean).join('; ');
    if (!faults)
      return saved
        ? `work state saved before compaction (${saved}).`
        : 'work state so far (no checkpoint yet).';
    const sources = saved
      ? `the journal and ${problem ? 'an older' : 'its last'} checkpoint (${saved})`
      : 'the journal';
    return `degraded recovery after compaction: ${oneLine(faults)}. This is from ${sources}.`;
  }
  if (!checkpoint)
    return `there is no checkpoint to resume${task ? ' for this task' : ' in this stream'}. ${ownCommand('checkpoint')} makes one, and ${ownCommand('sessions')} lists other work.`;
  const { capsule_id, review_status, late, repo, task: madeFor } = checkpoint.capsule;
  const sentences = [
    `checkpoint ${capsule_id}, ${describeCheckpoint(checkpoint)}.`,
    review_status && 'Nobody has reviewed it.',
    loss && `Its record is not whole: ${loss}.`,
    isImported && "It was imported from the host's transcript, so the checkout at the time is unknown.",
    late && !isImported && repo.dirty !== null && 'Its checkout was recorded after the session had stopped.',
    otherWorktree && `It was made in another worktree, ${quoteName(otherWorktree)}.`,
    task && madeFor && madeFor.id !== task.id && `It was made for another task, ${madeFor.display_id}.`,
  ];
  return sentences.filter(Boolean).join(' ');
}
