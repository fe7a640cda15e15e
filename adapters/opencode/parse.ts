import type { Delivery, Inference, Memory } from '../adapter.ts';
import type { EventDetail, HostEvent, ToolAction } from '../events.ts';
import { failureFrom } from '../failure.ts';
import { startSource } from '../grouped-hooks.ts';
import { typedByUser } from '../machine-text.ts';
import {
  amount,
  type Environment,
  type Fields,
  fields,
  identifier,
  integer,
  list,
  text,
} from '../payload.ts';
import { resultText } from '../tool-calls.ts';
import type { EventName } from './protocol.ts';
import { REQUIRED_INPUT, toolAction } from './tools.ts';

/** Payloads are the plugin's. It adds the session and its place to what the host gave it. */
export function parse(payload: Fields, _env: Environment, { lacks }: Delivery): HostEvent | undefined {
  const name = text(payload.event) ?? lacks('event');
  const sessionId = identifier(payload.sessionID) ?? lacks('sessionID');
  const detail = name && sessionId && parseDetail(payload, lacks);
  if (!detail) return undefined;
  const usedTokens = amount(payload.usedTokens);
  const windowTokens = amount(payload.windowTokens) || undefined;
  return {
    name,
    sessionId,
    agentId: identifier(payload.subagentID),
    turnId: identifier(payload.turnID),
    cwd: text(payload.directory),
    model: identifier(payload.modelID),
    hostPid: integer(payload.pid),
    usage: usedTokens ? { usedTokens, windowTokens, source: 'payload' } : undefined,
    detail,
  };
}

/** What the agent said before a tool call travels with that call, which spares a process. */
export function infer({ detail }: HostEvent, payload: Fields, { notes }: Memory): Inference {
  const remark = text(payload.remark);
  const before: EventDetail[] = remark
    ? [{ type: 'actions', actions: [{ type: 'message', text: remark }] }]
    : [];
  return { details: [...before, detail], notes };
}

function parseDetail(payload: Fields, lacks: Delivery['lacks']): EventDetail | undefined {
  switch (payload.event as EventName) {
    case 'session.created':
      return { type: 'session_start', source: startSource(payload.source) };
    case 'chat.message':
      if (!Array.isArray(payload.parts)) return lacks('parts');
      return { type: 'prompt', text: payload.subagentID ? '' : typedPrompt(payload) };
    case 'tool.execute.after':
      return toolCall(payload, lacks);
    case 'message.removed':
      return { type: 'withdrawn', turnIds: list(payload.messageIDs).flatMap((id) => identifier(id) ?? []) };
    case 'experimental.session.compacting':
      return { type: 'compacting', manual: !payload.turnID && !payload.subagentID };
    case 'session.compacted':
      return { type: 'compacted', summary: text(payload.text) };
    case 'experimental.chat.messages.transform':
      return { type: 'model_request' };
    case 'session.idle':
      // A call that the user turns down without a word ends the turn.
      return payload.hasFailedCall ? { type: 'interrupt' } : { type: 'reply', text: text(payload.text) };
    case 'session.error':
      return failure(payload);
    case 'dispose':
      return { type: 'session_end' };
    default:
      return lacks('a known event');
  }
}

function typedPrompt({ parts, command, isOneShot }: Fields): string {
  const typed = list(parts)
    .map(fields)
    .flatMap((part) => (part.type === 'text' && !part.synthetic && !part.ignored && text(part.text)) || [])
    .join('\n');
  // The parts of a slash command hold its template, which the user did not write.
  const words = text(command) ?? typed;
  return typedByUser(isOneShot ? unquoted(words) : words);
}

/** `opencode run` puts quotes around each argument that has a space in it. */
function unquoted(prompt: string): string {
  return prompt.replace(/^"((?:[^"]|(?<=\\)")* (?:[^"]|(?<=\\)")*)"(?=\n|$)/, (_, inner: string) =>
    inner.replaceAll('\\"', '"'),
  );
}

function toolCall(payload: Fields, lacks: Delivery['lacks']): EventDetail | undefined {
  const tool = identifier(payload.tool);
  if (!tool) return lacks('tool');
  const [input, result, error] = [fields(payload.args), fields(payload.result), text(payload.error)];
  const required = REQUIRED_INPUT.get(tool);
  if (required && !error && input[required] === undefined) return lacks(`args.${required}`);
  const output = error ?? text(result.output) ?? '';
  const report = tool === 'task' && /<task_result>\n([\s\S]*)\n<\/task_result>/.exec(output)?.[1];
  if (report) return { type: 'subagent_report', text: report };
  const call = { tool, input, output, metadata: fields(result.metadata), isError: error !== undefined };
  return {
    type: 'tool',
    tool,
    toolUseId: identifier(payload.callID),
    action: mcpCall(call, result) ?? toolAction(call),
  };
}

/** Only an MCP tool's result has `content`. The host names the tool `server_tool`. */
function mcpCall(
  { tool: name, input }: { tool: string; input: Fields },
  { content, isError }: Fields,
): ToolAction | undefined {
  const [, server, tool] = /^([^_]+)_(.+)$/.exec(name) ?? [];
  if (!Array.isArray(content) || isError || !server || !tool) return undefined;
  return { type: 'mcp', server, tool, input, output: resultText(content) };
}

function failure({ error, retryAt }: Fields): EventDetail {
  const { name, data } = fields(error);
  if (name === 'MessageAbortedError') return { type: 'interrupt' };
  const { message, statusCode } = fields(data);
  const found = failureFrom([text(name), text(message), integer(statusCode)].join(' '));
  const waitMs = (amount(retryAt) ?? 0) - Date.now();
  return waitMs > 60_000 ? { ...found, resets: new Date(Date.now() + waitMs).toJSON() ?? undefined } : found;
}
