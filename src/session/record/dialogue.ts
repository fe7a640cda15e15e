import path from 'node:path';
import type { DialogueAction, EventDetail, Decision as HostDecision, Plan } from '#adapters/events';
import { projectPath } from '#base/project/locate';
import type { Project } from '#base/project/project';
import { rememberLast } from '#base/remember-last';
import { xxh64 } from '#base/store/hash';
import { byteLength, clip, clipMiddle } from '#base/text/clip';
import { readHandoffPrompt } from '../dialogue/handoff-prompt.ts';
import { splitPastes } from '../dialogue/pastes.ts';
import type { Decision } from '../dialogue/schema.ts';
import type { EntryBody } from '../journal/entries.ts';
import { SCHEDULED_LENGTH } from '../journal/turn-order.ts';

const MAX_PROMPT_BYTES = 256 * 1024;
/** A prompt may pick an option from anywhere in a long reply. */
const MAX_REPLY_BYTES = 32 * 1024;
const MAX_SAID_BYTES = 16 * 1024;
const MAX_LINE_BYTES = 600;
const MAX_CALL_BYTES = 200;
const MAX_LIST_ENTRIES = 50;
const TOOL_AND_FILE = /^([A-Z]\w+|\w+_\w+|create|edit|read|replace|view|write) (.+)$/;

type DialogueEvent = Extract<
  EventDetail,
  { type: 'prompt' | 'reply' | 'interrupt' | 'withdrawn' | 'permission_request' | 'subagent_report' }
>;

export const turnKey = rememberLast((turnId) => xxh64(turnId).slice(0, 8));

/** `seesInterrupts`: a turn that begins is sure to be followed by some event. */
export async function dialogueEntries(
  project: Project,
  detail: DialogueEvent,
  seesInterrupts = false,
): Promise<EntryBody[]> {
  switch (detail.type) {
    case 'prompt':
      return [
        promptEntry(project, detail, seesInterrupts),
        ...(await decisionEntries(project, detail.decisions ?? [])),
      ];
    case 'reply': {
      const scheduled = detail.scheduled?.slice(0, MAX_LIST_ENTRIES).flatMap((text) => wakeUp(project, text));
      return [{ type: 'reply', text: kept(project, detail.text, MAX_REPLY_BYTES), scheduled }];
    }
    case 'interrupt':
      return [{ type: 'interrupt', refused: detail.refused }];
    case 'withdrawn': {
      const turns = detail.turnIds.map(turnKey);
      if (detail.text === undefined) return [{ type: 'withdrawn', turns }];
      const text = said(project, splitPastes(detail.text).typed, MAX_PROMPT_BYTES);
      return text ? [{ type: 'withdrawn', turns, text }] : [];
    }
    case 'permission_request': {
      const plan = detail.plan && planOf(project, detail.plan);
      return [
        {
          type: 'asking',
          is_plan: Boolean(plan),
          ...(plan ?? { data: await callText(project, detail.call) }),
        },
      ];
    }
    case 'subagent_report': {
      const text = kept(project, detail.text, MAX_REPLY_BYTES);
      return text ? [{ type: 'finding', text }] : [];
    }
  }
}

export async function actionEntries(
  project: Project,
  cwd: string,
  action: DialogueAction,
): Promise<EntryBody[]> {
  const { privacy, worktree } = project;
  switch (action.type) {
    case 'decisions':
      return decisionEntries(project, action.decisions);
    case 'read': {
      const paths = action.paths
        .slice(0, MAX_LIST_ENTRIES)
        .map((file) => projectPath(worktree, path.resolve(cwd, file)))
        .filter((file) => !path.isAbsolute(file) && !privacy.excludes(file));
      return paths.length > 0
        ? [{ type: 'read', paths: paths.flatMap((file) => line(project, file) ?? []) }]
        : [];
    }
    case 'mcp':
      return (await import('./mcp-call.ts')).mcpEntries(project, action);
    case 'message': {
      const text = kept(project, action.text, MAX_SAID_BYTES);
      const part = action.part && { id: turnKey(action.part.id), index: action.part.index };
      return text ? [{ type: 'message', text, part }] : [];
    }
    case 'schedule':
      return wakeUp(project, action.prompt).map((text) => ({ type: 'schedule', text }));
  }
}

function promptEntry(
  project: Project,
  { text: prompt, aside }: Extract<EventDetail, { type: 'prompt' }>,
  seesInterrupts: boolean,
): EntryBody {
  const own = readHandoffPrompt(prompt)?.typed ?? prompt;
  if (own === '') return { type: 'woken' };
  const whole = project.settings.privacy.record_prompts ? project.privacy.redact(own) : undefined;
  const { typed, pasted } = whole === undefined ? {} : splitPastes(clipMiddle(whole, MAX_PROMPT_BYTES));
  return {
    ...{ type: 'prompt', text: typed, pasted: pasted || undefined, bytes: byteLength(own) },
    ...{ aside: aside || undefined, watched: seesInterrupts || undefined },
  };
}

async function decisionEntries(project: Project, given: HostDecision[]): Promise<EntryBody[]> {
  const decisions = await Promise.all(
    given.slice(0, MAX_LIST_ENTRIES).map((each) => decisionOf(project, each)),
  );
  // A question whose answer may not be recorded tells nothing.
  return decisions
    .filter(({ kind, said }) => kind !== 'answer' || said)
    .map((decision) => ({ type: 'decision', decision }));
}

async function decisionOf(project: Project, given: HostDecision): Promise<Decision> {
  if (given.type === 'answer')
    return { kind: 'answer', data: line(project, given.question), said: said(project, given.answer) };
  const feedback = said(project, given.feedback);
  if (given.type === 'refusal')
    return { kind: 'refusal', data: await callText(project, given.call), said: feedback };
  return {
    kind: given.approved ? 'plan_approved' : 'plan_rejected',
    ...planOf(project, given),
    said: feedback,
  };
}

/** A command, or a tool and its file. */
async function callText({ privacy, worktree }: Project, call: string): Promise<string> {
  const { redactCommand } = await import('../../base/privacy/commands.ts');
  const [, tool, file] = TOOL_AND_FILE.exec(call) ?? [];
  const name = file && (path.isAbsolute(file) ? projectPath(worktree, file) : file);
  const shown = tool && name ? (privacy.excludes(name) ? tool : `${tool} ${name}`) : call;
  return clip(redactCommand(privacy, shown).trim(), MAX_CALL_BYTES);
}

function planOf(project: Project, { text, file }: Plan): Pick<Decision, 'data' | 'file'> {
  const isExcluded =
    file && project.privacy.excludes(projectPath(project.worktree, path.resolve(project.worktree, file)));
  return { data: kept(project, text, MAX_REPLY_BYTES), file: isExcluded ? undefined : line(project, file) };
}

/** The user's own words, if they may be recorded. */
function said(project: Project, text: string | undefined, maxBytes = MAX_SAID_BYTES): string | undefined {
  return project.settings.privacy.record_prompts ? kept(project, text, maxBytes) : undefined;
}

/** Enough of a scheduled prompt to know it when it comes. The user may have dictated it. */
function wakeUp(project: Project, prompt: string): string[] {
  const text = said(project, prompt)?.slice(0, SCHEDULED_LENGTH);
  return text ? [text] : [];
}

function line({ privacy }: Project, text: string | undefined): string | undefined {
  return text && clip(privacy.redact(text).trim(), MAX_LINE_BYTES);
}

function kept({ privacy }: Project, text: string | undefined, maxBytes: number): string | undefined {
  return (text && clipMiddle(privacy.redact(text).trim(), maxBytes)) || undefined;
}
