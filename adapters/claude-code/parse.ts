import type { EventDetail, HostEvent, UsageSample } from '../events.ts';
import { startSource } from '../grouped-hooks.ts';
import { typedByUser } from '../machine-text.ts';
import { amount, type Environment, type Fields, fields, identifier, integer, text } from '../payload.ts';
import { batchActions, permissionRequest } from './dialogue.ts';
import { toolAction } from './tools.ts';

const MODEL_UNAVAILABLE = ['rate_limit', 'overloaded', 'server_error', 'billing_error'];

export function parse(payload: Fields, env: Environment): HostEvent | undefined {
  const name = text(payload.hook_event_name);
  const sessionId = identifier(payload.session_id);
  const detail = parseDetail(payload);
  if (!name || !sessionId || !detail || isFromAnotherHost(payload, env)) return undefined;
  // The summariser fails under an agent id with no agent type, and takes the main turn with it.
  const isSummariser = detail.type === 'failure' && !text(payload.agent_type);
  return {
    name,
    sessionId,
    agentId: isSummariser || name === 'SubagentStop' ? undefined : identifier(payload.agent_id),
    turnId: identifier(payload.prompt_id),
    cwd: text(payload.cwd),
    projectDirectory: text(env.CLAUDE_PROJECT_DIR),
    model: identifier(payload.model),
    transcriptPath: payload.agent_id ? undefined : text(payload.transcript_path),
    hostPid: integer(Number(env.CLAUDE_PID)),
    usage: parseUsage(payload),
    detail,
  };
}

/** Cursor and Copilot CLI run Claude Code's hooks too. Each is known by a sign of its own. */
function isFromAnotherHost(payload: Fields, env: Environment): boolean {
  return 'cursor_version' in payload || Boolean(env.COPILOT_PROJECT_DIR) || hasCopilotShape(payload);
}

/** Claude Code names its transcript in every event. Copilot dates each one, and names its own event log or nothing. */
function hasCopilotShape({ timestamp, transcript_path }: Fields): boolean {
  return timestamp !== undefined && (text(transcript_path)?.endsWith('events.jsonl') ?? true);
}

function parseDetail(payload: Fields): EventDetail | undefined {
  switch (payload.hook_event_name) {
    case 'SessionStart':
      return {
        type: 'session_start',
        source: startSource(payload.source),
        idleSeconds: amount(payload.seconds_since_last_response),
      };
    case 'UserPromptSubmit':
      return { type: 'prompt', text: typedByUser(text(payload.prompt) ?? '') };
    case 'PostToolUse':
    case 'PostToolUseFailure': {
      const tool = identifier(payload.tool_name);
      return tool ? { type: 'tool', tool, action: toolAction(payload) } : undefined;
    }
    case 'TaskCreated':
    case 'TaskCompleted': {
      const id = identifier(payload.task_id);
      const status = payload.hook_event_name === 'TaskCompleted' ? 'completed' : undefined;
      return id
        ? { type: 'checklist_item', item: { id, text: text(payload.task_subject), status } }
        : undefined;
    }
    case 'PreCompact':
      return { type: 'compacting', manual: payload.trigger === 'manual' };
    case 'PostCompact':
      return { type: 'compacted', summary: text(payload.compact_summary) };
    case 'Stop':
      return { type: 'reply', text: text(payload.last_assistant_message), scheduled: scheduled(payload) };
    case 'Interrupt':
      return { type: 'interrupt', refused: payload.reason === 'permission_denied' };
    case 'PostToolBatch':
      return { type: 'actions', actions: batchActions(payload) };
    case 'PermissionRequest':
      return permissionRequest(payload);
    case 'SubagentStop':
      // The summariser and a side question have no agent type.
      return payload.agent_type === ''
        ? { type: 'usage' }
        : { type: 'subagent_report', text: text(payload.last_assistant_message) ?? '' };
    case 'MessageDisplay': {
      const part = { id: identifier(payload.message_id) ?? '', index: amount(Number(payload.index)) ?? 0 };
      return { type: 'actions', actions: [{ type: 'message', text: text(payload.delta) ?? '', part }] };
    }
    case 'StopFailure': {
      const cause = identifier(payload.error) ?? 'unknown';
      const resets = /\bresets? (?:at )?([^·\n]{1,60})/.exec(text(payload.last_assistant_message) ?? '')?.[1];
      return { type: 'failure', cause, modelUnavailable: MODEL_UNAVAILABLE.includes(cause), resets };
    }
    case 'SessionEnd':
      return { type: 'session_end' };
    default:
      return undefined;
  }
}

function scheduled({ session_crons: crons }: Fields): string[] | undefined {
  return Array.isArray(crons) ? crons.flatMap((cron) => text(fields(cron).prompt) ?? []) : undefined;
}

function parseUsage(payload: Fields): UsageSample | undefined {
  const usedTokens = amount(payload.context_tokens);
  const windowTokens = amount(fields(payload.context_window).context_window_size);
  return usedTokens || windowTokens ? { usedTokens, windowTokens, source: 'payload' } : undefined;
}
