import { HarnError, isHarnError } from '#base/errors';
import type { Project } from '#base/project/project';
import { handoffBytes } from '#base/settings/settings';
import { sessionFiles } from '#base/store/layout';
import { quoteInline, quoteName } from '#base/text/quote';
import { correctedReports, withCorrections } from '#capsule/corrections';
import { findCapsule, vetted } from '#capsule/find';
import { listCheckpoints } from '#capsule/list';
import type { StoredCapsule } from '#capsule/read';
import type { Capsule } from '#capsule/schema';
import { currentStream } from '#checkout/stream';
import { inheritCheckpoint } from '#handover/inherit';
import { looksLikeId } from '#handover/named-work';
import { viewWork } from '#recovery/view';
import { Viewpoint } from '#recovery/work/piece';
import { matchWork, rankForTakeOver } from '#recovery/work/rank';
import type { Instance } from '#session/instance';
import { currentWork } from '#session/journal/current-work';
import { initialSessionState } from '#session/journal/state';
import { trustedLedger } from '#tasks/ledger/ledger';
import { emptyLedger, type LedgerState } from '#tasks/ledger/state';
import { itemDisplayId, taskById, taskDisplayId } from '#tasks/references';
import { renderBriefing } from '#views/briefing/briefing';
import { TOOL_NAMES } from './names.ts';
import { ONLY_SHARED } from './tool.ts';

interface Wanted {
  id?: string;
  stream?: string;
}

const MAX_WRITTEN = 100;

/** The latest checkpoints made through this server, with only what the agent wrote in them, which is no secret from it. */
const written: StoredCapsule[] = [];

export function rememberWritten({ task: _, ...capsule }: Capsule): void {
  const work = currentWork(initialSessionState().main, []);
  written.unshift({ capsule: { ...capsule, work }, path: '', files: undefined, fromRepository: false });
  written.splice(MAX_WRITTEN);
}

/** What a server without --include-private may read, newest first. */
export function readableCheckpoints(project: Project, stream?: string): StoredCapsule[] {
  const shared = listCheckpoints(project, { sharedOnly: true, stream });
  const sharedIds = new Set(shared.map(({ capsule }) => capsule.capsule_id));
  const own = written.filter(
    ({ capsule }) =>
      !sharedIds.has(capsule.capsule_id) &&
      (!stream || capsule.stream === stream) &&
      isStillStored(project, capsule),
  );
  return [...own, ...shared].sort((a, b) => b.capsule.created_at.localeCompare(a.capsule.created_at));
}

/** The answer is the same whether or not a private checkpoint has the id. */
export function findReadable(project: Project, id: string): StoredCapsule {
  const prefix = id.trim().toUpperCase();
  const [found, ...others] = readableCheckpoints(project).filter(
    ({ capsule }) => prefix !== '' && capsule.capsule_id.startsWith(prefix),
  );
  if (others.length === 0) return found ?? noneThat(`has the id ${quoteName(prefix)}`);
  throw new HarnError(
    'ambiguous_checkpoint',
    `${others.length + 1} checkpoints start with ${prefix}. Give more of the id.`,
  );
}

/** Resumes a checkpoint without the ledger's pins and events, or any of its text that the checkpoint lacks. */
export async function loadShared(
  project: Project,
  reader: Instance | undefined,
  { id, stream }: Wanted,
): Promise<{ text: string; warnings: string[]; takeOver(): Promise<void> }> {
  const found =
    id?.trim() && looksLikeId(id)
      ? findReadable(project, id)
      : await bestReadable(project, reader, { id, stream });
  const checkpoint = await withLocalCorrections(project, found);
  const ledger = ledgerAsShared(await trustedLedger(project), checkpoint.capsule);
  // A checkpoint that is this store's own would bring its session's whole journal with it.
  const source = { checkpoint: { ...checkpoint, fromRepository: true } };
  const view = await viewWork(project, source, { audience: 'next agent', reader, ledger });
  return {
    text: renderBriefing({ ...view, checkpoint }, handoffBytes(project.settings)),
    warnings: [],
    takeOver: async () => reader && inheritCheckpoint(project, source.checkpoint, reader),
  };
}

/** Ranked as `resume` ranks, by what the copies themselves say. The reader's own come last. */
async function bestReadable(
  project: Project,
  reader: Instance | undefined,
  wanted: Wanted,
): Promise<StoredCapsule> {
  const words = wanted.id?.trim();
  const stream = await currentStream(project, wanted.stream);
  const from = new Viewpoint(project, stream, { follow: !wanted.stream });
  const sessionOf = ({ capsule }: StoredCapsule): string => `${capsule.session.session_id} ${capsule.stream}`;
  const latest = new Map(
    readableCheckpoints(project)
      .toReversed()
      .map((stored) => [sessionOf(stored), stored]),
  );
  const pieces = await Promise.all([...latest.values()].map((stored) => from.ofCheckpoint(stored)));
  const ranked = words ? matchWork(pieces, words) : rankForTakeOver(pieces.filter(({ isHere }) => isHere));
  const best = ranked.find(({ sessionId }) => sessionId !== reader?.sessionId) ?? ranked[0];
  return (
    best?.checkpoint ??
    noneThat(words ? `matches ${quoteInline(words)}` : `is in the stream ${quoteName(stream)}`)
  );
}

function noneThat(which: string): never {
  throw new HarnError(
    'unknown_checkpoint',
    `No shared checkpoint ${which}. ${ONLY_SHARED} ${TOOL_NAMES.list} shows them.`,
  );
}

/** `forget` and `gc` may have removed it since. */
function isStillStored({ store }: Project, { session, generation }: Capsule): boolean {
  return store.stat(sessionFiles(store, session.session_id).capsule(generation)) !== undefined;
}

/** A copy keeps the report as it was first written, but the corrections are here if the original is. */
async function withLocalCorrections(project: Project, copy: StoredCapsule): Promise<StoredCapsule> {
  const { store } = project;
  const { capsule } = copy;
  const original = await findCapsule(project, capsule.capsule_id).then(
    (stored) => vetted(project, stored),
    (error: unknown) => (isHarnError(error) ? undefined : Promise.reject(error)),
  );
  if (!original || original.fromRepository) return copy;
  const { report } = withCorrections(store, { ...original, capsule }).capsule;
  const work = { ...capsule.work, earlier_reports: correctedReports(store, capsule.work.earlier_reports) };
  return { ...copy, capsule: { ...capsule, report, work } };
}

/** The checkpoint's task as it stands now, with only those entries that the checkpoint itself tells of. */
function ledgerAsShared(ledger: LedgerState, { task: saved }: Capsule): LedgerState {
  const task = taskById(ledger, saved?.id);
  if (!task || !saved) return emptyLedger();
  const itemIds = [...saved.progress, ...(saved.finished ?? [])].map(({ display_id }) => display_id);
  const blocking = ledger.tasks.flatMap((other) => {
    const told = saved.blocked_by.find(({ display_id }) => display_id === taskDisplayId(other));
    return told ? { ...other, title: told.title } : [];
  });
  return {
    ...emptyLedger(),
    tasks: [{ ...task, title: saved.title }, ...blocking],
    links: ledger.links,
    items: ledger.items.filter((item) => itemIds.includes(itemDisplayId(item))),
    decisions: ledger.decisions.filter(({ text, why }) =>
      saved.decisions.some((told) => told.text === text && told.why === why),
    ),
  };
}
