import type { Project } from '#base/project/project';
import { correctedReports, withCorrections } from '#capsule/corrections';
import { vetted } from '#capsule/find';
import type { StoredCapsule } from '#capsule/read';
import { repoWithout } from '#capsule/repo';
import { ownerOf, workWithReport } from '#capsule/schema';
import { isSessionTracked } from '#checkout/tracked';
import { allowedWork } from '#session/facts';
import type { Gap } from '#session/gap';
import type { Instance } from '#session/instance';
import { currentWork } from '#session/journal/current-work';
import { type Journal, openJournal } from '#session/journal/journal';
import { type Edit, initialSessionState, instanceState } from '#session/journal/state';
import { describeLoss } from '#session/loss';
import type { Omitted, Work } from '#session/work';

/** Where work is read from. A session's journal outranks the checkpoint, which then only dates the drift. */
export interface Source {
  session?: Instance;
  /** The session's, if the caller has it open already. */
  journal?: Journal;
  checkpoint?: StoredCapsule;
}

export interface SettledWork {
  checkpoint: StoredCapsule | undefined;
  /** With the checkpoint's own report among the earlier ones, and of the pins only the session's. */
  work: Work;
  /** When each file was edited, which a journal knows and a capsule does not. */
  edits: Edit[];
  omitted: Omitted;
  gap?: Gap;
  /** Its latest part comes from the host's transcript. */
  isImported?: boolean;
  /** What the store is known to have lost or refused. */
  loss?: string;
}

/** A checkpoint as it may be shown today: vetted, corrected, and without the paths that were excluded since. */
async function settleCheckpoint(project: Project, found: StoredCapsule): Promise<StoredCapsule> {
  const { store, privacy } = project;
  const { capsule, ...stored } = withCorrections(store, await vetted(project, found));
  const repo = repoWithout(capsule.repo, privacy.excludes);
  return { ...stored, capsule: { ...capsule, repo, work: allowedWork(capsule.work, privacy) } };
}

export function settleAll(project: Project, found: StoredCapsule[]): Promise<StoredCapsule[]> {
  return Promise.all(found.map((stored) => settleCheckpoint(project, stored)));
}

/** The work as it stands now. A session's latest checkpoint stands for all that its journal holds. */
export async function settleWork(project: Project, source: Source, taskId?: string): Promise<SettledWork> {
  const { store, privacy } = project;
  const checkpoint = source.checkpoint && (await settleCheckpoint(project, source.checkpoint));
  const capsule = checkpoint?.capsule;
  const owner =
    source.session ?? (checkpoint?.fromRepository === false ? ownerOf(checkpoint.capsule) : undefined);
  const isTrusted = owner && !(await isSessionTracked(project, owner.sessionId));
  const session = isTrusted
    ? (source.journal ?? openJournal(store, owner.sessionId)).state
    : initialSessionState();
  const state = instanceState(session, owner?.agentId);
  const { edits } = state;
  const { gap } = session;
  const loss = isTrusted ? describeLoss(project, owner.sessionId) : undefined;

  if (capsule && !source.session && state.checkpoint?.capsule_id !== capsule.capsule_id) {
    const pins = state.checkpoint
      ? session.pins
      : capsule.work.pins.filter(({ scope }) => scope === 'session');
    return {
      checkpoint,
      work: { ...workWithReport(capsule), pins },
      edits,
      gap,
      loss,
      omitted: capsule.omitted,
    };
  }
  const work = allowedWork(currentWork(state, session.pins), privacy);
  const forTask = source.session ? taskId : capsule?.task?.id;
  work.earlier_reports = correctedReports(store, work.earlier_reports, forTask);
  const isImported = session.imported === session.main.revision;
  return { checkpoint, work, edits, gap, loss, isImported, omitted: state.omitted };
}
