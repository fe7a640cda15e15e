import { execa } from 'execa';
import type { Adapter } from '#adapters/adapter';
import { ADAPTERS } from '#adapters/index';
import { HarnError } from '#base/errors';
import { locate } from '#base/project/locate';
import type { Project } from '#base/project/project';
import { handoffBytes } from '#base/settings/settings';
import type { StoredCapsule } from '#capsule/read';
import { viewWork } from '#recovery/view';
import { HANDOFF_PROMPT_OVERHEAD, handoffPrompt } from '#session/dialogue/handoff-prompt';
import { renderBriefing } from '#views/briefing/briefing';
import { expectSession, takeExpectedSession } from './expected-session.ts';

export interface Handoff {
  capsule_id: string;
  /** The new session's first prompt. */
  briefing: string;
}

/** Words a checkpoint for another host. Nothing counts as resumed until that host gets the prompt. */
export async function prepareHandoff(project: Project, stored: StoredCapsule): Promise<Handoff> {
  const maxBytes = handoffBytes(project.settings) - HANDOFF_PROMPT_OVERHEAD;
  const text = renderBriefing(
    await viewWork(project, { checkpoint: stored }, { audience: 'next agent' }),
    maxBytes,
  );
  return { capsule_id: stored.capsule.capsule_id, briefing: handoffPrompt(text) };
}

/** Runs the host on this terminal, in the project's worktree, with no shell, until it exits. */
export async function launchHost(
  project: Project,
  to: Adapter,
  { capsule_id, briefing }: Handoff,
): Promise<void> {
  const isHere = locate(process.cwd()).worktree === project.worktree;
  const saved = `The work is saved: in any session, \`harn resume ${capsule_id}\` picks it up.`;
  if (!to.launch) throw new HarnError('host_not_started', `harn cannot start ${to.label}. ${saved}`);
  const [program, ...args] = to.launch(briefing);
  // Ctrl-C reaches both processes, and is the host's to handle.
  process.on('SIGINT', () => undefined);
  expectSession(project, to.id);
  const { failed, code, exitCode, signal } = await execa(program, args, {
    stdio: 'inherit',
    cwd: isHere ? undefined : project.worktree,
    env: Object.fromEntries(
      ADAPTERS.flatMap((each) => each.sessionVariables.map((name) => [name, undefined])),
    ),
    reject: false,
  });
  takeExpectedSession(project, to.id);
  if (!failed || signal === 'SIGINT') return;
  if (exitCode === undefined && !signal) {
    const cause = code === 'ENOENT' ? 'is not on PATH' : `cannot be run (${code})`;
    throw new HarnError('host_not_started', `${to.label} did not start: \`${program}\` ${cause}.\n${saved}`);
  }
  throw new HarnError('host_failed', `${to.label} ended with ${signal ?? `exit ${exitCode}`}.\n${saved}`);
}
