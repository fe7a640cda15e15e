import { instanceId } from '../../session/instance.ts';
import type { HookContext } from '../context.ts';

export function isBriefingOwed({ project, files, instance }: HookContext): boolean {
  return project.store.stat(files.marker('briefing-owed', instanceId(instance))) !== undefined;
}

/** For journal hooks, which pay for the briefing's code only when one is owed. */
export async function briefIfOwed(context: HookContext): Promise<void> {
  if (!isBriefingOwed(context)) return;
  const { deliverBriefing } = await import('./deliver-briefing.ts');
  await context.attempt(() => deliverBriefing(context));
}
