import path from 'node:path';
import type { EventDetail, HostEvent, UsageSample } from '#adapters/events';
import type { Project } from '#base/project/project';
import { stamped } from '../journal/append.ts';
import type { Entry, EntryBody, EntryOf } from '../journal/entries.ts';
import { actionEntries, dialogueEntries, turnKey } from './dialogue.ts';
import { recordedItem, toolEntries } from './tool.ts';

interface Circumstances {
  at: string;
  /** A file's modification time, where that can be known. */
  modifiedAt(file: string): number | null;
  /** An interrupt of this turn would be recorded, so a turn without any event never began. */
  seesInterrupts?: boolean;
  /** The event has just happened, so the checkout is as it left it. */
  isLive?: boolean;
}

/** What the user decides, and what is changed outside, belongs to the session even when a subagent brought it about. */
const OF_SESSION: EntryBody['type'][] = ['decision', 'asking', 'mcp_call'];

/** The one way from an event to the journal, be it from a hook or a transcript. It writes nothing. */
export async function entriesFor(
  project: Project,
  event: Pick<HostEvent, 'agentId' | 'turnId' | 'cwd' | 'usage' | 'detail'>,
  { at, seesInterrupts, modifiedAt, isLive }: Circumstances,
): Promise<Entry[]> {
  const { usage, detail } = event;
  const cwd = path.resolve(event.cwd ?? '.');
  const bodies =
    detail.type === 'tool'
      ? await toolEntries(project, cwd, detail, modifiedAt, isLive)
      : await otherEntries(project, cwd, detail, seesInterrupts);
  if (usage) bodies.unshift({ type: 'usage', usage: recordedUsage(project, usage) });
  const turn = event.turnId && turnKey(event.turnId);
  return bodies.map((body) =>
    stamped(OF_SESSION.includes(body.type) ? {} : event, turn ? { ...body, turn } : body, at),
  );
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

async function otherEntries(
  project: Project,
  cwd: string,
  detail: Exclude<EventDetail, { type: 'tool' }>,
  seesInterrupts?: boolean,
): Promise<EntryBody[]> {
  const { redact } = project.privacy;
  switch (detail.type) {
    case 'prompt':
    case 'reply':
    case 'interrupt':
    case 'withdrawn':
    case 'permission_request':
    case 'subagent_report':
      return dialogueEntries(project, detail, seesInterrupts);
    case 'actions': {
      const entries = await Promise.all(detail.actions.map((action) => actionEntries(project, cwd, action)));
      return entries.flat().length > 0 ? entries.flat() : [{ type: 'activity' }];
    }
    case 'session_start':
      // A host that was killed tells nothing of the turn that it had begun.
      return detail.source === 'resume' ? [{ type: 'activity' }] : [];
    case 'compacting':
      return [{ type: 'compacting', manual: detail.manual || undefined }];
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
    case 'compacted':
    case 'session_end':
      return [{ type: detail.type }];
    case 'model_request':
    case 'usage':
      return [];
  }
}
