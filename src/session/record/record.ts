import path from 'node:path';
import type { EventDetail, HostEvent, UsageSample } from '#adapters/events';
import type { Project } from '#base/project/project';
import { byteLength, clipMiddle } from '#base/text/clip';
import { readHandoffPrompt } from '../dialogue/handoff-prompt.ts';
import { stamped } from '../journal/append.ts';
import type { Entry, EntryBody, EntryOf } from '../journal/entries.ts';
import { recordedItem, toolEntries } from './tool.ts';

interface Circumstances {
  at: string;
  /** A file's modification time, where that can be known. */
  modifiedAt(file: string): number | null;
}

const MAX_PROMPT_BYTES = 256 * 1024;
const MAX_REPLY_BYTES = 4096;

/** The one way from an event to the journal, be it from a hook or a transcript. It writes nothing. */
export async function entriesFor(
  project: Project,
  event: Pick<HostEvent, 'agentId' | 'turnId' | 'cwd' | 'usage' | 'detail'>,
  { at, modifiedAt }: Circumstances,
): Promise<Entry[]> {
  const { usage, detail } = event;
  const bodies =
    detail.type === 'tool'
      ? await toolEntries(project, path.resolve(event.cwd ?? '.'), detail, modifiedAt)
      : otherEntries(project, detail);
  if (usage) bodies.unshift({ type: 'usage', usage: recordedUsage(project, usage) });
  return bodies.map((body) => stamped(event, body, at));
}

/** A window from the settings replaces the host's, and so does the share of it. */
export function recordedUsage({ settings }: Project, sample: UsageSample): EntryOf<'usage'>['usage'] {
  const configured = settings.context.window_tokens;
  const window_tokens = configured ?? sample.windowTokens;
  const share =
    sample.usedTokens !== undefined && window_tokens
      ? Math.round((100 * sample.usedTokens) / window_tokens)
      : undefined;
  const used_percent = configured ? (share ?? sample.usedPercent) : (sample.usedPercent ?? share);
  return { used_tokens: sample.usedTokens, window_tokens, used_percent, source: sample.source };
}

function otherEntries(project: Project, detail: Exclude<EventDetail, { type: 'tool' }>): EntryBody[] {
  const { redact } = project.privacy;
  switch (detail.type) {
    case 'prompt':
      return promptEntries(project, readHandoffPrompt(detail.text)?.typed ?? detail.text);
    case 'reply':
      return [
        { type: 'reply', text: detail.text && clipMiddle(redact(detail.text).trim(), MAX_REPLY_BYTES) },
      ];
    case 'checklist_item':
      return [{ type: 'checklist_item', item: recordedItem(project, detail.item) }];
    case 'failure':
      return [
        {
          type: 'failure',
          cause: redact(detail.cause),
          model_unavailable: detail.modelUnavailable,
          resets: detail.resets && redact(detail.resets).replace(/[\s.]+$/, ''),
        },
      ];
    case 'model_response':
    case 'compacting':
    case 'compacted':
    case 'session_end':
      return [{ type: detail.type }];
    case 'interrupt':
    case 'withdrawn':
    case 'permission_request':
    case 'actions':
    case 'subagent_report':
    case 'model_request':
    case 'session_start':
    case 'usage':
      return [];
  }
}

function promptEntries({ privacy, settings }: Project, typed: string): EntryBody[] {
  if (typed === '') return [];
  const text = settings.privacy.record_prompts
    ? clipMiddle(privacy.redact(typed), MAX_PROMPT_BYTES)
    : undefined;
  return [{ type: 'prompt', text, bytes: byteLength(typed) }];
}
