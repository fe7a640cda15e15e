import type { Reply } from '#adapters/adapter';
import { readHandoffPrompt } from '#session/dialogue/handoff-prompt';
import { instanceId } from '#session/instance';
import type { HookContext, Reaction } from '../context.ts';

// These run often, so each loads the code for briefings and checkpoints only when it needs it.

const PRUNE_EVERY = 5;

export const onPrompt: Reaction<'prompt'> = {
  // A briefing, and work that is handed over, both come before this prompt.
  async before(context, { text }) {
    const briefing = await briefIfOwed(context);
    const id = readHandoffPrompt(text)?.id;
    if (!id) return briefing;
    await context.attempt(async () => {
      const { inheritCheckpoint } = await import('../../handover/inherit.ts');
      await inheritCheckpoint(context.project, id, context.instance);
      context.explain('inherited the checkpoint that the prompt hands over');
    });
    return briefing;
  },
};

export const onTool: Reaction<'tool'> = { after: briefIfOwed };

export const onModelRequest: Reaction<'model_request'> = { after: briefIfOwed };

export const onReply: Reaction<'reply'> = {
  async after({ project, instance, explain }) {
    if (!project.settings.checkpoints.on_stop) return;
    const { checkpointFromHook } = await import('../../capsule/automatic.ts');
    const saved = await checkpointFromHook(project, instance, { reason: 'stop', unlessUnchanged: true });
    explain(saved ? 'checkpointed after the reply' : 'no checkpoint: nothing changed');
    // Such a session may fill the store without ever compacting or ending.
    if (saved && saved.capsule.generation % PRUNE_EVERY === 0)
      explain(await (await import('../../cleanup/sweep.ts')).pruneALittle(project));
  },
};

export const onFailure: Reaction<'failure'> = {
  // The host may kill this hook within 130 ms. The journal is then enough for a later hook to make the checkpoint.
  async after({ project, instance, explain }, { modelUnavailable }) {
    if (!modelUnavailable || instance.agentId) return void explain('no checkpoint: the session can go on');
    const { checkpointUnsavedWork } = await import('../../capsule/automatic.ts');
    const saved = await checkpointUnsavedWork(project, instance);
    explain(saved ? 'checkpointed: the model is unavailable' : 'no checkpoint: no unsaved work');
  },
};

async function briefIfOwed(context: HookContext): Promise<Reply | undefined> {
  if (!isBriefingOwed(context) || !context.takesContext()) return undefined;
  return context.attempt(async () => (await import('./deliver-briefing.ts')).deliverBriefing(context));
}

export function isBriefingOwed({ project, files, instance }: HookContext): boolean {
  return project.store.stat(files.marker('briefing-owed', instanceId(instance))) !== undefined;
}
