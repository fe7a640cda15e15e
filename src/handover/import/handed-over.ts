import type { TranscriptEvent } from '#adapters/transcripts/contract';
import type { Project } from '#base/project/project';
import { findCapsule } from '#capsule/find';
import type { StoredCapsule } from '#capsule/read';
import { settleWork } from '#recovery/settle';
import { readHandoffPrompt } from '#session/dialogue/handoff-prompt';
import type { Entry } from '#session/journal/entries';

/** A session that began with a handoff has that checkpoint's work, as long as the checkpoint is still there. */
export async function handedOverBy(
  project: Project,
  { detail, time }: TranscriptEvent,
): Promise<{ checkpoint: StoredCapsule; entry: Entry } | undefined> {
  const id = detail.type === 'prompt' ? readHandoffPrompt(detail.text)?.id : undefined;
  const checkpoint = id && (await findCapsule(project, id).catch(() => undefined));
  if (!checkpoint) return undefined;
  const { work, omitted } = await settleWork(project, { checkpoint });
  const { capsule_id, created_at } = checkpoint.capsule;
  const at = time === undefined ? created_at : new Date(time).toISOString();
  return { checkpoint, entry: { type: 'inherited', at, capsule_id, work, omitted, own: false } };
}
