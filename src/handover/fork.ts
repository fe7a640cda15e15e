import type { Adapter } from '#adapters/adapter';
import type { EventDetail, HostEvent } from '#adapters/events';
import { parseFields } from '#adapters/payload';
import { unless } from '#base/errors';
import { processArguments } from '#base/processes';
import type { Project } from '#base/project/project';
import { readRegularFile } from '#base/store/files';
import { newId } from '#base/store/ids';
import { sessionFiles } from '#base/store/layout';
import { latestCapsule } from '#capsule/read';
import { openSession } from '#capsule/session';
import { markResumed } from '#capsule/stream-index';
import { settleWork } from '#recovery/settle';
import { sessionFolders } from '#session/folders';
import { readHeartbeat } from '#session/heartbeat';
import type { Instance } from '#session/instance';
import { stamped } from '#session/journal/append';
import { openJournal, openJournalAt } from '#session/journal/journal';
import { hasUnsavedWork } from '#session/journal/state';
import { lastTurn } from '#session/turns';
import { boundTask, carryOnTask } from '#tasks/binding';
import { trustedLedger } from '#tasks/ledger/ledger';

type Start = Extract<EventDetail, { type: 'session_start' }>;

interface Candidate {
  sessionId: string;
  hostPid: number | undefined;
  order: number;
  /** How far its last activity is from the time that the host gives for the parent's. */
  gapMs: number;
}

const MAX_CANDIDATES = 50;
const MAX_GAP_MS = 30_000;
/** The host counts whole seconds. */
const CLEAR_LEAD_MS = 1500;
const TRANSCRIPT_HEAD_BYTES = 64 * 1024;

/** Gives a fork its parent's work, pins and task. Returns false if the parent cannot be told. */
export async function carryOnFromParent(
  project: Project,
  adapter: Adapter,
  event: HostEvent,
  start: Start,
): Promise<boolean> {
  const fork = { sessionId: event.sessionId, adapterId: adapter.id };
  const parentId = namedInTranscript(project, adapter, event) ?? inferParent(project, fork, start);
  if (parentId) await carryOn(project, parentId, fork);
  return Boolean(parentId);
}

/** For a session that goes on with another's conversation, in the same host. */
export async function carryOn(project: Project, parentId: string, fork: Instance): Promise<void> {
  const { store } = project;
  const parent = { sessionId: parentId, adapterId: fork.adapterId };
  const isUnsaved = hasUnsavedWork(openJournal(store, parentId).state.main);
  const checkpoint = isUnsaved ? undefined : latestCapsule(store, parent).stored;
  const { work, omitted } = await settleWork(project, checkpoint ? { checkpoint } : { session: parent });
  const capsule_id = checkpoint?.capsule.capsule_id ?? newId();
  const journal = await openSession(project, fork);
  // It has the same conversation, so the work is its own, checklist ids included.
  journal.append(stamped({}, { type: 'inherited', capsule_id, work, omitted, own: true }));
  await journal.save();
  if (checkpoint) markResumed(store, checkpoint.capsule);
  const ledger = await trustedLedger(project);
  carryOnTask(project, ledger, boundTask(project, ledger, parent), fork);
}

function namedInTranscript({ settings }: Project, adapter: Adapter, event: HostEvent): string | undefined {
  const { transcriptPath } = event;
  if (settings.transcript === 'off' || !transcriptPath) return undefined;
  const head = unless(['not_a_file', 'EACCES'], () =>
    readRegularFile(transcriptPath, { length: TRANSCRIPT_HEAD_BYTES, followLinks: true }),
  );
  const records = (head?.toString() ?? '').split('\n').map(parseFields);
  return records.map((record) => adapter.forkedFrom?.(record)).find(Boolean);
}

/** No payload names the parent. Where the signs leave several, none is taken: the wrong work is worse than none. */
function inferParent(project: Project, fork: Instance, { idleSeconds }: Start): string | undefined {
  const all = candidates(project, fork, idleSeconds);
  const timely = all.filter(({ gapMs }) => gapMs <= MAX_GAP_MS).sort((a, b) => a.gapMs - b.gapMs);
  const pid = readHeartbeat(project.store, fork.sessionId)?.host_pid;
  const words = pid ? processArguments(pid) : [];
  // Process ids come round again, in a container at every start, so the time narrows this too.
  const inSameHost = (timely.length > 0 ? timely : all).filter(({ hostPid }) => pid && hostPid === pid);
  const named = all.filter(({ sessionId }) => words.some((word) => word.split('=').includes(sessionId)));
  const [known] = [...inSameHost.sort((a, b) => b.order - a.order), ...named];
  if (known) return known.sessionId;
  const [nearest, next] = timely;
  return nearest && (!next || next.gapMs - nearest.gapMs >= CLEAR_LEAD_MS) ? nearest.sessionId : undefined;
}

function candidates({ store }: Project, fork: Instance, idleSeconds: number | undefined): Candidate[] {
  const own = sessionFiles(store, fork.sessionId).directory;
  return sessionFolders(store)
    .filter(({ directory }) => directory !== own)
    .slice(0, MAX_CANDIDATES)
    .flatMap((files) => {
      const { identity, main, pins } = openJournalAt(store, files).state;
      if (identity?.adapter !== fork.adapterId || (!main.last_active_at && pins.length === 0)) return [];
      const turn = lastTurn(store, files);
      const idleMs = Date.now() - Date.parse(main.last_active_at ?? pins.at(-1)?.at ?? '');
      return {
        sessionId: identity.session_id,
        hostPid: turn?.host_pid,
        order: turn?.order ?? 0,
        gapMs: idleSeconds === undefined ? 0 : Math.abs(idleMs - idleSeconds * 1000),
      };
    });
}
