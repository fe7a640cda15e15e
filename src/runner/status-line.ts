import { writeSync } from 'node:fs';
import type { StatusUpdate } from '#adapters/events';
import type { Scope } from '#adapters/hook-file';
import { ADAPTERS } from '#adapters/index';
import { HarnError } from '#base/errors';
import type { Project } from '#base/project/project';
import { inThousands } from '#base/text/format';
import { appendToJournal } from '#session/journal/append';
import { glanceAtSession, type Sample } from '#session/journal/glance';
import { recordedUsage } from '#session/record/record';
import { isDisabled } from './arguments.ts';
import { type RunLog, runSafely } from './boundary.ts';
import { openHookProject } from './hook-project.ts';
import { limitsOf, subprocessMs } from './limits.ts';
import { readPayload } from './stdin.ts';
import { checkpointUnderPressure, crossesPressure } from './usage.ts';

/** Records the host's usage sample and prints it with the phase. Like a hook, it always exits 0. */
export async function runStatusLine(scope: Scope): Promise<void> {
  if (isDisabled()) return;
  await runSafely('statusline', async (log) => {
    const line = { usage: '', limits: '', state: 'no session in the input' };
    try {
      await update(line, scope, log);
    } finally {
      writeSync(1, `harn: ${[line.usage, line.limits, line.state].filter(Boolean).join(' · ')}\n`);
    }
  });
}

/** Fills in `line` as it learns more, so that a failure still leaves something true to print. */
async function update(
  line: Record<'usage' | 'limits' | 'state', string>,
  scope: Scope,
  log: RunLog,
): Promise<void> {
  const limits = limitsOf('statusline');
  const adapter = ADAPTERS.find(({ parseStatus }) => parseStatus);
  const status = adapter?.parseStatus?.(await readPayload(limits.stdinMs));
  if (!adapter || !status) throw new HarnError('bad_payload', 'the status line was given no session');
  const { usage } = status;
  line.usage = describeUsage({ used_tokens: usage?.usedTokens, used_percent: usage?.usedPercent });
  line.limits = describeLimits(status);
  line.state = 'not recording';
  const project = await openHookProject(status, scope, () => subprocessMs(limits), log);
  if (!project) return;
  if (usage) line.usage = describeUsage(recordedUsage(project, usage));
  line.state = await recordAndGetPhase(project, adapter.id, status, log);
}

async function recordAndGetPhase(
  project: Project,
  adapter: string,
  status: StatusUpdate,
  log: RunLog,
): Promise<string> {
  const { store, worktree } = project;
  const { sessionId, usage, model } = status;

  const instance = { sessionId, adapterId: adapter };
  const { phase, sample, isEmpty } = await glanceAtSession(store, sessionId);
  if (!usage || isSameSample(recordedUsage(project, usage), sample)) {
    log.explain('no new sample');
    return phase;
  }
  // The host ends a status line when the next is due, and a crossing is claimed only once.
  process.on('SIGTERM', () => undefined);
  await appendToJournal(store, instance, [
    ...(isEmpty ? [{ type: 'identity', session_id: sessionId, adapter, worktree, model } as const] : []),
    { type: 'usage', usage: recordedUsage(project, usage) },
  ]);
  if (!crossesPressure(project, instance, usage)) return phase;
  await log.attempt(() => checkpointUnderPressure({ project, instance, explain: log.explain }));
  return (await glanceAtSession(store, sessionId)).phase;
}

/** Folding fills in what a sample leaves out, so only the figures that it gives are compared. */
function isSameSample(sample: Sample, last: Sample | undefined): boolean {
  return (['used_tokens', 'window_tokens', 'used_percent'] as const).every(
    (figure) => sample[figure] === undefined || sample[figure] === last?.[figure],
  );
}

function describeUsage({ used_tokens, used_percent }: Sample): string {
  const tokens = used_tokens && `${inThousands(used_tokens)} tokens`;
  if (used_percent === undefined) return tokens ? `context ${tokens}` : '';
  return `context ${Math.round(used_percent)}%${tokens ? ` (${tokens})` : ''}`;
}

function describeLimits({ limits = [] }: StatusUpdate): string {
  const shares = limits.map(({ period, usedPercent }) => `${Math.round(usedPercent)}% of ${period}`);
  return shares.length > 0 ? `limit ${shares.join(', ')}` : '';
}
