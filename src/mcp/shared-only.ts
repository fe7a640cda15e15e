import { HarnError } from '#base/errors';
import type { Project } from '#base/project/project';
import { quoteName } from '#base/text/quote';
import { listCheckpoints } from '#capsule/list';
import type { StoredCapsule } from '#capsule/read';
import { currentStream } from '#checkout/stream';
import { inheritCheckpoint } from '#handover/inherit';
import { viewWork } from '#recovery/view';
import type { Instance } from '#session/instance';
import { emptyLedger } from '#tasks/ledger/state';
import { renderBriefing } from '#views/briefing/briefing';
import { TOOL_NAMES } from './names.ts';
import { ONLY_SHARED } from './tool.ts';

interface Wanted {
  id?: string;
  stream?: string;
}

/** Resumes a shared copy without the ledger, whose pins, tasks and events are private. */
export async function loadShared(
  project: Project,
  reader: Instance | undefined,
  wanted: Wanted,
): Promise<{ text: string; warnings: string[]; takeOver(): Promise<void> }> {
  const checkpoint = await findShared(project, wanted);
  const view = await viewWork(
    project,
    { checkpoint },
    { audience: 'next agent', reader, ledger: emptyLedger() },
  );
  const text = renderBriefing(view, project.settings.briefing.max_bytes);
  return {
    text,
    warnings: [],
    takeOver: async () => reader && inheritCheckpoint(project, checkpoint, reader),
  };
}

/** The answer is the same whether or not a private checkpoint has the id. */
async function findShared(project: Project, { id, stream }: Wanted): Promise<StoredCapsule> {
  const prefix = id?.trim().toUpperCase() ?? '';
  const inStream = prefix ? undefined : await currentStream(project, stream);
  const [found, ...others] = listCheckpoints(project, { sharedOnly: true, stream: inStream }).filter(
    ({ capsule }) => capsule.capsule_id.startsWith(prefix),
  );
  if (!found) {
    const which = inStream ? `is in the stream ${quoteName(inStream)}` : `has the id ${quoteName(prefix)}`;
    throw new HarnError(
      'unknown_checkpoint',
      `No shared checkpoint ${which}. ${ONLY_SHARED} ${TOOL_NAMES.list} shows them.`,
    );
  }
  if (prefix && others.length > 0)
    throw new HarnError(
      'ambiguous_checkpoint',
      `${others.length + 1} shared checkpoints start with ${prefix}. Give more of the id.`,
    );
  return found;
}
