import type { Project } from '#base/project/project';
import { byteLength } from '#base/text/clip';
import { ago } from '#base/text/format';
import { latestCapsule } from '#capsule/read';
import { viewWork } from '#recovery/view';
import type { Instance } from '#session/instance';
import { driftSection } from '#views/briefing/checkout-sections';

const FOOTER_BYTES = 40;

/** A session that the host resumed still has its conversation, so it is told only what changed, if anything did. */
export async function changesWhileAway(
  project: Project,
  instance: Instance,
  maxBytes: number,
): Promise<string | undefined> {
  const { stored } = latestCapsule(project.store, instance);
  if (!stored || !project.gitDirectory) return undefined;
  const { drift } = await viewWork(
    project,
    { checkpoint: stored },
    { audience: 'same agent', reader: instance },
  );
  if (!drift) return undefined;
  const byOthers =
    drift.outcome === 'unknown'
      ? drift
      : { ...drift, files: drift.files.filter((file) => file.session_id !== instance.sessionId) };
  const { generation, created_at } = stored.capsule;
  const opening = `harn: the checkout, compared with this session's last checkpoint (${generation}, ${ago(created_at)}).`;
  const { text, leftOut } = driftSection(byOthers)(maxBytes - byteLength(opening) - FOOTER_BYTES).value;
  return text
    ? [opening, text, ...leftOut.map((changes) => `Left out: ${changes}.`)].join('\n\n')
    : undefined;
}
