import type { Delivery } from '../adapter.ts';
import type { EventDetail, HostEvent } from '../events.ts';
import { startSource } from '../grouped-hooks.ts';
import { typedByUser } from '../machine-text.ts';
import { type Environment, type Fields, fields, identifier, list, text } from '../payload.ts';
import { isMainConversation } from './messages.ts';
import { REQUIRED_INPUT, resultText, toolAction } from './tools.ts';

const NO_REPLY = '[no response text]';
/** In one-shot mode, other hooks' context at the start of a session comes before the prompt. */
const HOOK_CONTEXT = /^(?:\s*<hook_context>[\s\S]*?<\/hook_context>)+/;
const REFERENCED_FILES = '\n--- Content from referenced files ---';

export function parse(payload: Fields, _env: Environment, { lacks }: Delivery): HostEvent | undefined {
  const name = text(payload.hook_event_name) ?? lacks('hook_event_name');
  const sessionId = identifier(payload.session_id) ?? lacks('session_id');
  const detail = name && sessionId && parseDetail(payload, lacks);
  if (!detail) return undefined;
  const model = isMainConversation(payload) ? identifier(fields(payload.llm_request).model) : undefined;
  return {
    name,
    sessionId,
    model,
    cwd: text(payload.cwd),
    transcriptPath: text(payload.transcript_path),
    detail,
  };
}

/** What the user typed, without what the host put before it and the files that an `@` brought in. */
function typedPrompt(prompt: string): string {
  return typedByUser(prompt.replace(HOOK_CONTEXT, '').split(REFERENCED_FILES)[0] ?? '');
}

function parseDetail(payload: Fields, lacks: Delivery['lacks']): EventDetail | undefined {
  switch (payload.hook_event_name) {
    case 'SessionStart':
      return { type: 'session_start', source: startSource(payload.source) };
    case 'BeforeAgent':
      return typeof payload.prompt === 'string'
        ? { type: 'prompt', text: typedPrompt(payload.prompt) }
        : lacks('prompt');
    case 'BeforeModel':
      return list(fields(payload.llm_request).messages).length > 0
        ? { type: 'model_request' }
        : lacks('llm_request.messages');
    case 'AfterTool':
      return toolCall(payload, lacks);
    case 'Notification':
      return permissionRequest(fields(payload.details));
    case 'PreCompress':
      return payload.trigger === 'manual' ? { type: 'compacting', manual: true } : undefined;
    case 'AfterAgent':
      if (typeof payload.prompt_response !== 'string') return lacks('prompt_response');
      return { type: 'reply', text: payload.prompt_response.replace(NO_REPLY, '') };
    case 'SessionEnd':
      return { type: 'session_end' };
    default:
      return lacks('a known hook_event_name');
  }
}

function toolCall(payload: Fields, lacks: Delivery['lacks']): EventDetail | undefined {
  const tool = identifier(payload.tool_name);
  if (!tool) return lacks('tool_name');
  const input = fields(payload.tool_input);
  const response = fields(payload.tool_response);
  const required = REQUIRED_INPUT.get(tool);
  if (required && input[required] === undefined) return lacks(`tool_input.${required}`);
  const output = resultText(response.llmContent);
  const isError = Boolean(response.error);
  const report = tool === 'invoke_agent' && !isError && /\nResult:\n([\s\S]+)/.exec(output)?.[1];
  if (report) return { type: 'subagent_report', text: report };

  const { server_name, tool_name } = fields(payload.mcp_context);
  const [server, serverTool] = [identifier(server_name), identifier(tool_name)];
  if (server && serverTool && !isError)
    return { type: 'tool', tool, action: { type: 'mcp', server, tool: serverTool, input, output } };
  const file = text(fields(response.returnDisplay).filePath);
  const call = { tool, input: file ? { ...input, file_path: file } : input, output, isError };
  return { type: 'tool', tool, action: toolAction(call) };
}

function permissionRequest({ type, command, filePath, toolName }: Fields): EventDetail | undefined {
  const call = type === 'edit' && text(filePath) ? `Edit ${filePath}` : (text(command) ?? text(toolName));
  return call ? { type: 'permission_request', call } : undefined;
}
