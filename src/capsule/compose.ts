import type { Project } from '#base/project/project';
import { newId } from '#base/store/ids';
import { clip } from '#base/text/clip';
import { now } from '#base/text/format';
import { instanceId } from '#session/instance';
import { withUncommittedSince } from '#session/journal/edits-since';
import type { Reason } from '#session/journal/entries';
import { makeReport, type Report } from '#session/work';
import { correctedReports } from './corrections.ts';
import type { Facts } from './gather.ts';
import { repoSummary } from './repo.ts';
import type { Capsule } from './schema.ts';
import { readStream } from './stream-index.ts';

const MAX_WORKTREE_BYTES = 1000;

/** What a checkpoint's author says, as opposed to what harn finds. */
export interface Statement {
  reason: Reason;
  author: Capsule['author'];
  message?: string;
  report?: Partial<Report>;
  /** The session stopped some time ago. */
  late?: boolean;
}

/** The whole capsule, before it is fitted to its size. */
export function composeCapsule(
  { store, privacy, worktree }: Project,
  facts: Facts,
  statement: Statement,
): Capsule {
  const { instance, journal, state, work, task, snapshot, totals, stream } = facts;
  const { reason, author, message, report, late } = statement;
  // A subagent's checkpoints are not part of the line of work.
  const previous = instance.agentId ? state.checkpoint : readStream(store, stream).entries[0];
  return {
    schema_version: 1,
    capsule_id: newId(),
    generation: (state.checkpoint?.generation ?? 0) + 1,
    created_at: now(),
    recipient: 'next-agent',
    stream,
    ...(previous && { supersedes: previous.capsule_id }),
    worktree: clip(worktree, MAX_WORKTREE_BYTES),
    ...(message && { message: privacy.redact(message) }),
    reason,
    author,
    ...(author !== 'operator' && { review_status: 'unreviewed' }),
    ...(late && { late: true }),
    session: {
      session_id: instance.sessionId,
      instance_id: instanceId(instance),
      adapter: instance.adapterId,
      model: journal.state.identity?.model,
    },
    ...(state.usage && { context: state.usage }),
    ...(task && { task }),
    work: {
      ...work,
      commands: withUncommittedSince(work.commands, state.edits, snapshot),
      earlier_reports: correctedReports(store, work.earlier_reports, task?.id),
    },
    report: makeReport((field) => report?.[field]?.map(privacy.redact)),
    repo: repoSummary(snapshot, totals),
    omitted: state.omitted,
  };
}
