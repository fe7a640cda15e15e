import type { Adapter } from '#adapters/adapter';
import type { HostEvent, UsageSample } from '#adapters/events';
import { parseFields } from '#adapters/payload';
import type { Project } from '#base/project/project';
import { readRegularFile } from '#base/store/files';
import { sessionFiles } from '#base/store/layout';
import { type Instance, instanceId } from '#session/instance';
import { recordedUsage } from '#session/record/record';
import type { HookContext } from './context.ts';

const TRANSCRIPT_TAIL_BYTES = 512 * 1024;

/** Unless `transcript` is off, adds token counts and an exit code from the transcript's end. Never its text. */
export function withTranscriptCounters({ settings }: Project, adapter: Adapter, event: HostEvent): HostEvent {
  const { transcriptPath, detail, usage } = event;
  // Around a compaction the transcript still describes the old context.
  const isStale = detail.type === 'session_start' || detail.type === 'compacted';
  if (settings.transcript === 'off' || !adapter.readCounters || !transcriptPath || isStale) return event;
  const tail =
    readRegularFile(transcriptPath, { from: -TRANSCRIPT_TAIL_BYTES, followLinks: true })?.toString() ?? '';
  const records = tail.split('\n').reverse().map(parseFields);
  const counters = adapter.readCounters(records, detail.type === 'tool' ? detail.toolUseId : undefined);
  const usedTokens = usage?.usedTokens ?? counters.usedTokens;
  const windowTokens = usage?.windowTokens ?? counters.windowTokens;
  const source = usage?.usedTokens ? usage.source : 'transcript';
  const counted = { ...event, usage: usedTokens ? { usedTokens, windowTokens, source } : usage };
  if (detail.type !== 'tool' || detail.action?.type !== 'command') return counted;
  return {
    ...counted,
    detail: {
      ...detail,
      action: { ...detail.action, exitCode: detail.action.exitCode ?? counters.exitCode },
    },
  };
}

/** With `transcript: full`, notes where the transcript is, for whichever process next makes a checkpoint or a briefing. */
export async function noteTranscript({ project, event, files }: HookContext): Promise<void> {
  const { transcriptPath: file, agentId, detail } = event;
  if (project.settings.transcript !== 'full' || !file || agentId || detail.type === 'tool') return;
  const { readNote, updateNote } = await import('../session/transcript/note.ts');
  if (readNote(project.store, files).file !== file) await updateNote(project.store, files, { file });
}

/** True once each time that usage passes the set share of a known window. */
export function crossesPressure(project: Project, instance: Instance, sample: UsageSample): boolean {
  const { store, settings } = project;
  const usage = recordedUsage(project, sample);
  if (usage.used_percent === undefined) return false;
  const marker = sessionFiles(store, instance.sessionId).marker('pressure', instanceId(instance));
  if (usage.used_percent >= settings.context.pressure_percent) return store.claim(marker);
  store.remove(marker);
  return false;
}

export async function checkpointUnderPressure({
  project,
  instance,
  explain,
}: Pick<HookContext, 'project' | 'instance' | 'explain'>): Promise<void> {
  explain('checkpointing: usage passed context.pressure_percent');
  const { checkpointFromHook } = await import('../capsule/automatic.ts');
  await checkpointFromHook(project, instance, { reason: 'pressure' });
}
