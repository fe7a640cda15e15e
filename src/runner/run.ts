import { writeSync } from 'node:fs';
import type { HookName, HostEvent } from '../../adapters/events.ts';
import { HarnError } from '../base/errors.ts';
import { seenFile, sessionFiles } from '../base/store/layout.ts';
import { streamFromFiles } from '../checkout/stream.ts';
import { refreshHeartbeat } from '../session/heartbeat.ts';
import { appendToJournal } from '../session/journal/append.ts';
import { isDisabled, parseArguments } from './arguments.ts';
import { type RunLog, runSafely } from './boundary.ts';
import type { Handler, HookContext } from './context.ts';
import { openHookProject, workingDirectory } from './hook-project.ts';
import { limitsOf } from './limits.ts';
import { handlesSession } from './ownership.ts';
import { readPayload } from './stdin.ts';
import { checkpointUnderPressure, recordUsage, withTranscriptCounters } from './usage.ts';

/** Everything that hooks have in common: read, parse, find the project, beat, handle, and exit 0. */
export function runHook(hook: HookName, handler: Handler): void {
  if (!isDisabled()) void runSafely(hook, (log) => dispatch(hook, handler, log));
}

async function dispatch(hook: HookName, handler: Handler, log: RunLog): Promise<void> {
  const limits = limitsOf(hook);
  const payload = await readPayload(limits.stdinMs);
  if (Object.keys(payload).length === 0)
    throw new HarnError('bad_payload', 'the payload is not a JSON object');
  const { adapter, scope, hostPid } = parseArguments(process.argv);
  log.context.adapter = adapter.id;
  const parsed = adapter.parse(payload, process.env);
  if (!parsed || !adapter.events.some((wired) => wired.name === parsed.name && wired.hook === hook)) {
    return log.explain('skipped: not an event of this host that this hook handles');
  }
  const project = await openHookProject(parsed, scope, limits, log);
  if (!project) return;

  const { store } = project;
  const files = sessionFiles(store, parsed.sessionId);
  const instance = { sessionId: parsed.sessionId, agentId: parsed.agentId, adapterId: adapter.id };
  Object.assign(log.context, { event: parsed.name, session: store.hash(parsed.sessionId) });
  const attempt: HookContext['attempt'] = async (step) => {
    try {
      return await step();
    } catch (error) {
      return void log.fail(error);
    }
  };
  await attempt(() => store.touch(seenFile(adapter.id, parsed.name)));
  if ((await attempt(() => handlesSession(project, files, adapter, scope, hook))) === false) {
    return log.explain('skipped: wired twice, and the other entry handles this session');
  }
  const context: HookContext = {
    adapter,
    event: (await attempt(() => withTranscriptCounters(project, adapter, parsed))) ?? parsed,
    project,
    instance,
    files,
    cwd: workingDirectory(parsed),
    wasStalled: false,
    attempt,
    explain: (decision) => log.explain(decision),
    record(...entries) {
      log.explain(`recording: ${entries.map((entry) => entry.type).join(', ')}`);
      return appendToJournal(store, instance, entries);
    },
    send(reply) {
      const output = adapter.reply(parsed.name, reply);
      if (output !== undefined) writeSync(1, `${output}\n`);
      return output !== undefined;
    },
  };
  await attempt(() => beat(context, hostPid));
  const { usage, detail } = context.event;
  const hasCrossed = usage && (await attempt(() => recordUsage(project, instance, usage)));
  await handler(context);
  if (hasCrossed && detail.type !== 'compacting') {
    log.explain('checkpointing: usage passed context.pressure_percent');
    await checkpointUnderPressure(project, instance);
  }
}

async function beat(context: HookContext, parentPid: number | undefined): Promise<void> {
  const { project, event, adapter, files } = context;
  const { worktree, store } = project;
  const identity = {
    session_id: event.sessionId,
    adapter: adapter.id,
    worktree,
    model: event.agentId ? undefined : event.model,
  };
  const pid = event.hostPid ?? parentPid;
  const { changed, wasStalled } = refreshHeartbeat(store, {
    ...identity,
    stream: streamFromFiles(project),
    // A session that starts again has a new process, which may be unknown.
    host_pid: pid && pid > 0 ? pid : isNewProcess(event) ? null : undefined,
    stalled: event.agentId
      ? undefined
      : event.detail.type === 'failure' || event.detail.type === 'session_end',
  });
  context.wasStalled = wasStalled;
  if (changed || !store.stat(files.journal)?.size) await context.record({ type: 'identity', ...identity });
}

function isNewProcess({ detail }: HostEvent): boolean {
  return detail.type === 'session_start' && detail.source !== 'compact';
}
