import { spawnSync } from 'node:child_process';
import { ADAPTERS } from '#adapters/index';
import { readProcessFile } from '#base/processes';
import type { Project } from '#base/project/project';
import { isHostRunning, listHeartbeats } from './heartbeat.ts';
import { type Instance, instancesInEnvironment } from './instance.ts';

/** The agents whose shell this process runs in, including those whose host names no session there. */
export function callingInstances(project: Project): Instance[] {
  const unnamed = ADAPTERS.filter((adapter) => adapter.isOwnShell?.(process.env));
  return [...instancesInEnvironment(), ...unnamed.flatMap(({ id }) => sessionOfShell(project, id) ?? [])];
}

/** The host's only session here, or of several the latest in the process that this one descends from. */
function sessionOfShell({ store, worktree }: Project, adapterId: string): Instance | undefined {
  const running = listHeartbeats(store).filter(
    (beat) => beat.adapter === adapterId && isHostRunning(beat) !== false,
  );
  const here = running.filter((beat) => beat.worktree === worktree);
  const [own] = [
    ...(running.length > 1 ? ancestors() : []).flatMap((pid) =>
      running.filter((beat) => beat.host_pid === pid),
    ),
    ...(here.length === 1 ? here : []),
  ];
  return own && { sessionId: own.session_id, adapterId };
}

/** Nearest first. */
function ancestors(): number[] {
  const pids: number[] = [];
  for (let pid = process.ppid; pid > 1 && !pids.includes(pid); pid = parentOf(pid)) pids.push(pid);
  return pids;
}

function parentOf(pid: number): number {
  if (process.platform !== 'linux')
    return Number(spawnSync('/bin/ps', ['-o', 'ppid=', '-p', `${pid}`]).stdout);
  return Number(/^PPid:\s*(\d+)/m.exec(readProcessFile(pid, 'status') ?? '')?.[1]);
}
