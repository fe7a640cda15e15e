import { findAdapter } from '#adapters/index';
import type { PieceOfWork } from '#recovery/work/piece';
import { isUnfinished } from '#recovery/work/summary';

/** Whether hooks are recording. */
export interface Recording {
  state: 'recording' | 'not_seen' | 'problem' | 'not_wired' | 'off';
  details: string[];
  /** The hosts that are installed or wired, the wired ones first. */
  hosts: string[];
}

export interface NextStep {
  command: string;
  why: string;
}

interface Situation {
  work: PieceOfWork | undefined;
  /** The hosts whose latest work here was stopped by a limit. */
  limitedHosts: string[];
  recording: Recording;
  isStale: boolean;
}

/** The one command that is most likely wanted now. */
export function nextStep({ work, limitedHosts, recording, isStale }: Situation): NextStep {
  const isWaiting = work && !work.isLive && isUnfinished(work);
  const other = recording.hosts.find(
    (id) => findAdapter(id)?.launch && id !== work?.adapterId && !limitedHosts.includes(id),
  );
  if (isWaiting && work.ending === 'limit' && other && !work.fromRepository)
    return { command: `harn handoff --to ${other}`, why: 'continues it in another host' };
  if (isWaiting) return { command: 'harn resume', why: 'picks it up, in any agent' };
  if (recording.state === 'not_wired') {
    const earlier = work ? '' : ", and `harn resume` picks up earlier work from a host's own history";
    return { command: 'harn init', why: `starts recording${earlier}` };
  }
  if (recording.state === 'problem' || recording.state === 'not_seen')
    return { command: 'harn doctor', why: 'checks that the hooks run' };
  if (work?.isLive) return { command: 'harn brief', why: 'prints what the agent would be told' };
  if (isStale) return { command: 'harn checkpoint', why: 'saves the checkout as it is now' };
  return { command: 'harn sessions', why: "lists the project's work" };
}
