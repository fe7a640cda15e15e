import { findCapsule, vetted } from '../../capsule/find.ts';
import { inheritCheckpoint } from '../../handover/inherit.ts';
import type { HookContext } from '../context.ts';

export async function takeOver({ project, instance, explain }: HookContext, id: string): Promise<void> {
  await inheritCheckpoint(project, await vetted(project, await findCapsule(project, id)), instance);
  explain('inherited the checkpoint that the prompt hands over');
}
