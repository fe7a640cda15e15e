import type { EventDetail, HostEvent, UsageSample } from '../events.ts';
import { startSource } from '../grouped-hooks.ts';
import { amount, type Fields, fields, identifier, text } from '../payload.ts';
import { describeCall } from '../tool-calls.ts';
import { promptDetail } from './dialogue.ts';
import { toolAction } from './tools.ts';

/** Codex reports a failed request only in prose. */
const FAILURE_CAUSES: readonly (readonly [RegExp, string])[] = [
  [/ran out of room|context window/i, 'context_window'],
  [/usage limit|quota/i, 'usage_limit'],
  [/rate limit|\b429\b/i, 'rate_limit'],
  [/high demand|\b5\d\d\b/i, 'server_error'],
];

export function parse(payload: Fields): HostEvent | undefined {
  const name = text(payload.hook_event_name);
  const sessionId = identifier(payload.session_id);
  const detail = parseDetail(payload);
  if (!name || !sessionId || !detail) return undefined;
  const agentId = identifier(payload.agent_id) ?? identifier(payload.thread_id);
  return {
    name,
    sessionId,
    agentId: agentId === sessionId || name === 'SubagentStop' ? undefined : agentId,
    turnId: identifier(payload.turn_id),
    cwd: text(payload.cwd),
    model: identifier(payload.model),
    transcriptPath: text(payload.transcript_path),
    usage: parseUsage(payload),
    detail,
  };
}

function parseDetail(payload: Fields): EventDetail | undefined {
  switch (payload.hook_event_name) {
    case 'SessionStart':
      return { type: 'session_start', source: startSource(payload.source) };
    case 'UserPromptSubmit':
      return promptDetail(text(payload.prompt) ?? '');
    case 'PostToolUse': {
      const tool = identifier(payload.tool_name);
      if (!tool) return undefined;
      return { type: 'tool', tool, toolUseId: text(payload.tool_use_id), action: toolAction(payload) };
    }
    case 'PreCompact':
      return { type: 'compacting', manual: payload.trigger === 'manual' };
    case 'PostCompact':
      return { type: 'compacted' };
    case 'Stop':
      return { type: 'reply', text: text(payload.last_assistant_message) };
    case 'Interrupt':
      return { type: 'interrupt' };
    case 'PermissionRequest':
      return {
        type: 'permission_request',
        call: describeCall(text(payload.tool_name) ?? '', fields(payload.tool_input)),
      };
    case 'SubagentStop':
      return { type: 'subagent_report', text: text(payload.last_assistant_message) ?? '' };
    case 'PostModelRequest':
      return modelRequest(payload);
    case 'SessionEnd':
      return { type: 'session_end' };
    default:
      return undefined;
  }
}

/** This event has no published schema, so a failure in unknown words still counts as the model being away. */
function modelRequest(payload: Fields): EventDetail | undefined {
  if (payload.status === 'completed') return { type: 'model_response' };
  // A request that was cancelled still shows that its turn began.
  if (payload.status !== 'failed') return { type: 'actions', actions: [] };
  const message = text(payload.error) ?? text(fields(payload.error).message) ?? '';
  const cause = FAILURE_CAUSES.find(([pattern]) => pattern.test(message))?.[1] ?? 'request_failed';
  const resets =
    cause === 'usage_limit' ? /try again (?:at |(?=in ))(.{1,60})/i.exec(message)?.[1] : undefined;
  return { type: 'failure', cause, modelUnavailable: cause !== 'context_window', resets };
}

function parseUsage(payload: Fields): UsageSample | undefined {
  const usedTokens = amount(fields(payload.token_usage).total_tokens);
  // A summary request's count is not the size of the conversation.
  return usedTokens && payload.kind !== 'foreground_compaction'
    ? { usedTokens, source: 'payload' }
    : undefined;
}
