import { lstatSync } from 'node:fs';
import * as v from 'valibot';
import type { Reply } from '#adapters/adapter';
import type { EventDetail, HookName, HostEvent } from '#adapters/events';
import type { Environment, Fields } from '#adapters/payload';
import { HarnError } from '#base/errors';
import { seenFile, sessionFiles } from '#base/store/layout';
import { appendRecords, readLines } from '#base/store/records';
import { now } from '#base/text/format';
import { appendToJournal } from '#session/journal/append';
import { noteIfUnrecorded } from '#session/loss';
import { entriesFor } from '#session/record/record';
import type { HookArguments } from './arguments.ts';
import { beat } from './beat.ts';
import type { RunLog } from './boundary.ts';
import type { HookContext, Reaction, Reactions } from './context.ts';
import { openHookProject } from './hook-project.ts';
import { type Limits, limitsOf, subprocessMs } from './limits.ts';
import { handlesSession, isWired } from './ownership.ts';
import { settingsNotice } from './settings-notice.ts';
import { checkpointUnderPressure, crossesPressure, noteTranscript, withTranscriptCounters } from './usage.ts';

interface HookCall extends HookArguments {
  hook: HookName;
  payload: Fields;
  env: Environment;
  /** By `process.uptime()`. Deadlines count from here. */
  startedAt: number;
  /** By default the hook's own. */
  limits?: Limits;
  /** Keeps track of the MCP server, just before the event is recorded. */
  watch?(context: HookContext): Promise<void>;
}

const NotesSchema = v.object({ notes: v.record(v.string(), v.unknown()) });
const NOTES_TAIL_BYTES = 8192;

/** Records a payload and reacts to it. It returns what the host is to be told, so it can run in any process. */
export async function handleCall(
  call: HookCall,
  log: RunLog,
  reactions: Partial<Reactions> = {},
): Promise<string | undefined> {
  const { adapter, hook, payload, scope } = call;
  if (Object.keys(payload).length === 0)
    throw new HarnError('bad_payload', 'the payload is not a JSON object');
  log.context.adapter = adapter.id;
  const lacks = (field: string): undefined =>
    void log.fail(new HarnError('bad_payload', `the payload lacks ${field}: the host may have changed`));
  const parsed = adapter.parse(payload, call.env, { hook, lacks });
  const wired = adapter.events.find(({ name, hook: own }) => name === parsed?.name && own === hook);
  if (!parsed || !wired) return void log.explain('skipped: not an event of this host that this hook handles');

  const timeLeft = (): number => subprocessMs(call.limits ?? limitsOf(hook), call.startedAt);
  let notice: (() => Promise<string | undefined>) | undefined;
  const project = await openHookProject(parsed, scope, timeLeft, log, (broken) => {
    notice = () => log.attempt(() => settingsNotice(broken, adapter, parsed));
  });
  if (!project) return notice?.();
  const { store } = project;
  const { name, sessionId, agentId } = parsed;
  const files = sessionFiles(store, sessionId);
  const { attempt, explain } = log;
  Object.assign(log.context, { event: name, session: store.hash(sessionId) });
  await attempt(() => store.touch(seenFile(adapter.id, name)));
  const startingPid = parsed.detail.type === 'session_start' ? (parsed.hostPid ?? call.hostPid) : undefined;
  if ((await attempt(() => handlesSession(project, files, { ...call, startingPid }))) === false)
    return void explain('skipped: wired twice, and the other entry handles this session');

  const event = wired.async
    ? { ...parsed, usage: undefined }
    : ((await attempt(() => withTranscriptCounters(project, adapter, parsed))) ?? parsed);
  const instance = { sessionId, agentId, adapterId: adapter.id };
  const inferred = await attempt(() => inferEvents({ adapter, event, project, files }, payload));
  const events = inferred?.events ?? [event];
  const takesContext = (): boolean =>
    !inferred?.mustNotReply && adapter.reply(name, { kind: 'context', text: '' }, payload) !== undefined;
  const seesInterrupts = (): boolean =>
    adapter.events.some((each) => each.hook === 'interrupt') &&
    (call.expectsServer || isWired(project, adapter, call.source, 'interrupt'));
  const context = {
    adapter,
    event,
    takesContext,
    seesInterrupts,
    project,
    instance,
    files,
    attempt,
    explain,
  };
  const latest = { ...context, event: events.at(-1) ?? event };
  // An event that the host does not wait for may come after a limit or the session's end, so it shows no life.
  const wasStalled = !wired.async && ((await attempt(() => beat(latest, call.hostPid))) ?? false);
  await attempt(() => noteTranscript(context));
  await attempt(() => call.watch?.(context));
  let output: string | undefined;
  for (const each of events) {
    const reply = await recordAndReact({ ...context, event: each }, wasStalled, reactions);
    output ??= reply && adapter.reply(name, reply, payload);
  }
  return output ?? notice?.();
}

async function recordAndReact(
  context: HookContext,
  wasStalled: boolean,
  reactions: Partial<Reactions>,
): Promise<Reply | undefined> {
  const { project, instance, event, attempt, explain } = context;
  const { detail, usage } = event;
  const reaction = (reactions[detail.type] ??
    (await import('./reactions/index.ts')).REACTIONS[detail.type]) as Reaction<EventDetail['type']>;
  const early = await attempt(() => reaction.before?.(context, detail));
  await attempt(async () => {
    const seesInterrupts = detail.type === 'prompt' && context.seesInterrupts();
    const all = await entriesFor(project, event, { at: now(), seesInterrupts, modifiedAt, isLive: true });
    // A model's response is recorded only after a failure, where it shows that the model is back.
    const entries = all.filter(({ type }) => wasStalled || type !== 'model_response');
    if (entries.length > 0) explain(`recording: ${entries.map(({ type }) => type).join(', ')}`);
    if (entries[0]?.type === 'woken')
      explain('not recorded: a message from the host or from harn, not the user');
    await appendToJournal(project.store, instance, entries).catch((error: unknown) => {
      noteIfUnrecorded(project, instance.sessionId, error);
      throw error;
    });
  });
  const hasCrossed = usage && (await attempt(() => crossesPressure(project, instance, usage)));
  const late = await attempt(() => reaction.after?.(context, detail));
  if (hasCrossed && detail.type !== 'compacting') await attempt(() => checkpointUnderPressure(context));
  return early ?? late;
}

function inferEvents(
  { adapter, event, project: { store }, files }: Pick<HookContext, 'adapter' | 'event' | 'project' | 'files'>,
  payload: Fields,
): { events: HostEvent[]; mustNotReply?: boolean } | undefined {
  if (!adapter.infer) return undefined;
  const known = readLines(store, files.notes, NotesSchema, NOTES_TAIL_BYTES).records.at(-1)?.notes ?? {};
  const { details, notes, mustNotReply } = adapter.infer(event, payload, { notes: known, hash: store.hash });
  if (JSON.stringify(notes) !== JSON.stringify(known)) appendRecords(store, files.notes, [{ notes }]);
  const events = details.map((detail) =>
    detail === event.detail ? event : { ...event, usage: undefined, detail },
  );
  return { events, mustNotReply };
}

function modifiedAt(file: string): number | null {
  try {
    return lstatSync(file).mtimeMs;
  } catch {
    return null;
  }
}
