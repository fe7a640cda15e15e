import type { Project } from '#base/project/project';
import { ago } from '#base/text/format';
import { isDisabled } from '#runner/arguments';
import type { Recording } from '#views/next-step';
import { examineHosts, type HostReport } from './doctor/hosts.ts';
import { logChecks } from './doctor/log-checks.ts';

/** Whether hooks are recording, as far as files tell. Unlike `doctor`, it runs none. */
export async function recordingState(project: Project): Promise<Recording> {
  const hosts = await examineHosts(project, { probe: false });
  return { ...stateOf(project, hosts), hosts: hosts.map(({ id }) => id) };
}

function stateOf(project: Project, hosts: HostReport[]): Omit<Recording, 'hosts'> {
  if (isDisabled()) return { state: 'off', details: ['HARN_DISABLE is set'] };
  if (project.settings.checkpoints.mode === 'off')
    return { state: 'off', details: ['checkpoints.mode is off'] };
  const wired = hosts.filter(({ configured }) => configured);
  if (wired.length === 0) return { state: 'not_wired', details: [] };
  const problems = [...wired, { id: 'log', checks: logChecks(project.store) }].flatMap(({ id, checks }) =>
    checks.flatMap(({ status, message }) => (status === 'problem' ? `${id}: ${message.split('\n')[0]}` : [])),
  );
  const details = wired.map(({ id, events }) => {
    const latest = events
      .flatMap(({ last_seen }) => last_seen ?? [])
      .sort()
      .at(-1);
    return `${id}: ${latest ? `last event ${ago(latest)}` : 'no event yet'}`;
  });
  const isSeen = wired.some(({ seen_firing }) => seen_firing);
  if (problems.length > 0) return { state: 'problem', details: [...details, ...problems.slice(0, 1)] };
  return { state: isSeen ? 'recording' : 'not_seen', details };
}
