import type { ChecklistChange, UsageSample } from '../../../adapters/events.ts';
import type { Project } from '../../base/project/project.ts';
import { byteLength, clip, clipMiddle } from '../../base/text/clip.ts';
import type { EntryBody, EntryOf } from '../journal/entries.ts';

const MAX_PROMPT_BYTES = 256 * 1024;
const MAX_REPLY_BYTES = 4096;
const MAX_ITEM_BYTES = 300;

export function promptEntry({ privacy, settings }: Project, prompt: string): EntryBody {
  const text = settings.privacy.record_prompts
    ? clipMiddle(privacy.redact(prompt), MAX_PROMPT_BYTES)
    : undefined;
  return { type: 'prompt', text, bytes: byteLength(prompt) };
}

export function replyEntry({ privacy }: Project, reply: string | undefined): EntryBody {
  return { type: 'reply', text: reply && clipMiddle(privacy.redact(reply).trim(), MAX_REPLY_BYTES) };
}

export function recordedItem({ privacy }: Project, { id, text, status }: ChecklistChange): ChecklistChange {
  return { id: privacy.redact(id), text: text && clip(privacy.redact(text), MAX_ITEM_BYTES), status };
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
