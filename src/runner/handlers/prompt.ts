import { promptEntry } from '../../journal/record-text.ts';
import type { HookContext } from '../context.ts';
import { briefIfOwed } from './owed-briefing.ts';

export async function onPrompt(context: HookContext): Promise<void> {
  const { detail } = context.event;
  if (detail.type !== 'prompt') return;
  // First, since the briefing is about what came before this prompt.
  await briefIfOwed(context);
  if (detail.text === '') return context.explain('not recorded: a message from the host, not the user');
  await context.record(promptEntry(context.project, detail.text));
}
