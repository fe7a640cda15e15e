import { currentWorktree } from '#base/project/locate';
import type { Project } from '#base/project/project';
import { sessionFiles } from '#base/store/layout';
import { latestCapsule, type StoredCapsule } from '#capsule/read';
import { workedAt, workWithReport } from '#capsule/schema';
import { LONG_TAIL_BYTES, readStream } from '#capsule/stream-index';
import { type EarlierStream, earlierStreams } from '#checkout/lineage';
import { isSessionTracked } from '#checkout/tracked';
import { allowedWork } from '#session/facts';
import { isAtWork, readHeartbeat } from '#session/heartbeat';
import { currentWork } from '#session/journal/current-work';
import { openJournal } from '#session/journal/journal';
import { hasUnsavedWork } from '#session/journal/state';
import { lastTurn } from '#session/turns';
import { departuresFrom } from '#session/whereabouts';
import type { Work } from '#session/work';
import { settleAll } from '../settle.ts';
import { summarize, type WorkSummary } from './summary.ts';

/** Work that harn has a record of, or can get one of. */
export interface PieceOfWork extends WorkSummary {
  /** Whose store holds it: this project's, or that of the folder above, if its host was started there. */
  project: Project;
  /** The latest, as stored. */
  checkpoint: StoredCapsule | undefined;
  /** Its journal holds more than the checkpoint does. */
  isUnsaved: boolean;
  fromRepository: boolean;
  /** Set while only its host has a record of it, or of its latest part. */
  importNow?(warn: (problem: string) => void): Promise<StoredCapsule>;
}

/** Describes pieces of work as seen from one stream. */
export class Viewpoint {
  readonly earlier: EarlierStream[];
  /** The hashes of the sessions that went from this stream to another worktree. */
  readonly departed: Set<string>;
  private readonly resumed = new Map<string, Set<string>>();

  constructor(
    readonly project: Project,
    readonly stream: string,
    { follow = true } = {},
  ) {
    this.earlier = follow ? earlierStreams(project, stream) : [];
    this.departed = follow ? departuresFrom(project.store, stream) : new Set();
  }

  /** All that a session has done. Undefined if that is nothing. */
  async ofSession(sessionId: string): Promise<PieceOfWork | undefined> {
    const { store, privacy } = this.project;
    const beat = readHeartbeat(store, sessionId);
    const checkpoint = latestCapsule(store, { sessionId, adapterId: null }).stored;
    // A session that has ended left all its work in a checkpoint.
    if (checkpoint && !beat) return this.ofCheckpoint(checkpoint, { isLatest: true });
    const { main, identity } = openJournal(store, sessionId).state;
    const isUnsaved = hasUnsavedWork(main);
    if (!isUnsaved || (await isSessionTracked(this.project, sessionId)))
      return checkpoint && this.ofCheckpoint(checkpoint, { isLatest: true });
    const work = allowedWork(currentWork(main, []), privacy);
    return this.describe(work, true, {
      ...{ sessionId, checkpoint, isUnsaved, fromRepository: false },
      adapterId: identity?.adapter ?? beat?.adapter ?? null,
      stream:
        beat?.stream ??
        checkpoint?.capsule.stream ??
        (beat?.worktree === this.project.worktree ? this.stream : undefined),
      worktree: beat?.worktree ?? identity?.worktree,
      workedAt: lastWorked(work) ?? new Date(0).toISOString(),
    });
  }

  /** The work as one checkpoint holds it. */
  async ofCheckpoint(checkpoint: StoredCapsule, { isLatest = false } = {}): Promise<PieceOfWork> {
    const [{ capsule, fromRepository } = checkpoint] = await settleAll(this.project, [checkpoint]);
    const work = workWithReport(capsule);
    // A session may be closed days after its last turn.
    const [earliest = capsule.created_at] = [workedAt(capsule), lastWorked(work) ?? []].flat().sort();
    return this.describe(work, isLatest && !fromRepository, {
      ...{ checkpoint, fromRepository, isUnsaved: false, workedAt: earliest },
      sessionId: capsule.session.session_id,
      adapterId: capsule.session.adapter,
      stream: capsule.stream,
      worktree: fromRepository ? undefined : (capsule.worktree ?? undefined),
    });
  }

  private describe(work: Work, isLatest: boolean, known: Known): PieceOfWork {
    const { project } = this;
    const { store } = project;
    const turn = isLatest ? lastTurn(store, sessionFiles(store, known.sessionId)) : undefined;
    const lastEditAt = (): string | undefined =>
      isLatest ? openJournal(store, known.sessionId).state.main.edits.at(-1)?.at : undefined;
    const summary = summarize(work, { isInTurn: turn?.open, lastEditAt });
    const piece = {
      ...known,
      ...summary,
      title: summary.title ?? known.checkpoint?.capsule.task?.title,
      project,
      worktree: known.worktree && currentWorktree(project, known.worktree),
      order: turn?.order ?? Date.parse(known.workedAt),
      isLive: !known.fromRepository && isAtWork(project, readHeartbeat(store, known.sessionId)),
      isContinued: !known.isUnsaved && this.wasResumed(known.checkpoint),
      isHere: false,
    };
    const cameFromHere = this.departed.has(store.hash(known.sessionId));
    return { ...piece, isHere: piece.stream === this.stream || cameFromHere || this.wasFollowed(piece) };
  }

  /** A new branch carries on what was left open on the one before, and a renamed one all that was done on it. */
  private wasFollowed(piece: PieceOfWork): boolean {
    const isOpen = piece.ending !== 'finished' || piece.isLive;
    const isSameCheckout = piece.worktree === this.project.worktree;
    return this.earlier.some(
      ({ stream, until, isRenamed, leftAt }) =>
        stream === piece.stream &&
        Date.parse(piece.workedAt) <= until &&
        (isRenamed || (isSameCheckout && (isOpen || wasUncommitted(piece, leftAt)))),
    );
  }

  private wasResumed(checkpoint: StoredCapsule | undefined): boolean {
    if (!checkpoint) return false;
    const { stream, capsule_id } = checkpoint.capsule;
    const resumed =
      this.resumed.get(stream) ?? readStream(this.project.store, stream, LONG_TAIL_BYTES).resumed;
    this.resumed.set(stream, resumed);
    return resumed.has(capsule_id);
  }
}

type Known = Pick<
  PieceOfWork,
  | 'sessionId'
  | 'adapterId'
  | 'stream'
  | 'worktree'
  | 'workedAt'
  | 'checkpoint'
  | 'isUnsaved'
  | 'fromRepository'
>;

function lastWorked({ last_active_at, earlier_reports }: Work): string | undefined {
  return [last_active_at ?? [], earlier_reports.map(({ at }) => at)].flat().sort().at(-1);
}

function wasUncommitted({ checkpoint, files }: PieceOfWork, atCommit: string | undefined): boolean {
  const repo = checkpoint?.capsule.repo;
  return (
    repo !== undefined && repo.head === atCommit && repo.changed_files.some((file) => files.includes(file))
  );
}
