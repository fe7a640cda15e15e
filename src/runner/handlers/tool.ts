import { toolEntries } from '../../session/record/tool.ts';
import type { HookContext } from '../context.ts';
import { briefIfOwed } from './owed-briefing.ts';

export async function onTool(context: HookContext): Promise<void> {
  const { detail } = context.event;
  if (detail.type !== 'tool') return;
  await context.record(...(await toolEntries(context.project, context.cwd, detail.tool, detail.action)));
  await briefIfOwed(context);
}
