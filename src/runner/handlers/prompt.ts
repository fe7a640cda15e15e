import { readHandoffPrompt } from '../../session/dialogue/handoff-prompt.ts';
import { promptEntry } from '../../session/record/text.ts';
import type { HookContext } from '../context.ts';
import { briefIfOwed } from './owed-briefing.ts';

export async function onPrompt(context: HookContext): Promise<void> {
  const { detail } = context.event;
  if (detail.type !== 'prompt') return;
  // First, since the briefing is about what came before this prompt.
  await briefIfOwed(context);
  const handoff = readHandoffPrompt(detail.text);
  if (handoff)
    await context.attempt(async () => (await import('./take-over.ts')).takeOver(context, handoff.id));
  const typed = handoff?.typed ?? detail.text;
  if (typed === '')
    return context.explain('not recorded: a message from the host or from harn, not the user');
  await context.record(promptEntry(context.project, typed));
}
