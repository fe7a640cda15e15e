import type { EventDetail, HostEvent, UsageSample } from '../events.ts';
import { failureFrom } from '../failure.ts';
import { startSource } from '../grouped-hooks.ts';
import { amount, type Fields, fields, identifier, text } from '../payload.ts';
import { describeCall } from '../tool-calls.ts';
import { promptDetail } from './dialogue.ts';
import { toolAction } from './tools.ts';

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
  return failureFrom(text(payload.error) ?? text(fields(payload.error).message) ?? '');
}

function parseUsage(payload: Fields): UsageSample | undefined {
  const usedTokens = amount(fields(payload.token_usage).total_tokens);
  // A summary request's count is not the size of the conversation.
  return usedTokens && payload.kind !== 'foreground_compaction'
    ? { usedTokens, source: 'payload' }
    : undefined;
}
