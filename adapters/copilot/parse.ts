import type { Delivery, Inference, Memory } from '../adapter.ts';
import type { EventDetail, HostEvent, WiredEvent } from '../events.ts';
import { failureFrom } from '../failure.ts';
import { startSource } from '../grouped-hooks.ts';
import { typedByUser } from '../machine-text.ts';
import { type Environment, type Fields, fields, identifier, text } from '../payload.ts';
import { REQUIRED_INPUT, toolAction, toolInput } from './tools.ts';

export const EVENTS: readonly WiredEvent[] = [
  { name: 'sessionStart', hook: 'session-start' },
  { name: 'userPromptSubmitted', hook: 'user-prompt-submit' },
  // No matcher: any tool call may be the first chance to brief.
  { name: 'postToolUse', hook: 'post-tool-use' },
  { name: 'postToolUseFailure', hook: 'post-tool-use' },
  { name: 'preCompact', hook: 'pre-compact' },
  { name: 'agentStop', hook: 'stop' },
  { name: 'errorOccurred', hook: 'stop-failure' },
  { name: 'sessionEnd', hook: 'session-end' },
];

/** No payload names its event, so it is known by the hook that it was sent to. */
export function parse(payload: Fields, _env: Environment, { hook, lacks }: Delivery): HostEvent | undefined {
  const names = EVENTS.filter((event) => event.hook === hook).map((event) => event.name);
  const name = 'error' in payload ? names.at(-1) : names[0];
  // A subagent's events give its own id as the session's.
  const parentId = identifier(payload.parentAgentId);
  const sessionId = parentId ?? identifier(payload.sessionId) ?? lacks('sessionId');
  const detail = name && sessionId && parseDetail(name, payload, lacks);
  if (!detail) return undefined;
  const agentId = parentId && (identifier(payload.agentId) ?? identifier(payload.sessionId));
  return {
    name,
    sessionId,
    agentId,
    cwd: text(payload.cwd),
    transcriptPath: text(payload.transcriptPath),
    detail,
  };
}

/**
 * Compaction runs in the background, and its end is never reported. It replaces only the messages that came before
 * its warning, so a briefing may follow that at once.
 */
export function infer({ detail }: HostEvent, _payload: Fields, { notes }: Memory): Inference {
  return { details: detail.type === 'compacting' ? [detail, { type: 'compacted' }] : [detail], notes };
}

function parseDetail(name: string, payload: Fields, lacks: Delivery['lacks']): EventDetail | undefined {
  switch (name) {
    case 'sessionStart':
      return { type: 'session_start', source: startSource(payload.source) };
    case 'userPromptSubmitted':
      if (typeof payload.prompt !== 'string') return lacks('prompt');
      return { type: 'prompt', text: payload.parentAgentId ? '' : typedPrompt(payload.prompt) };
    case 'preCompact':
      return { type: 'compacting', manual: payload.trigger === 'manual' };
    case 'agentStop':
      return { type: 'reply' };
    case 'errorOccurred':
      if (!text(payload.errorContext)) return lacks('errorContext');
      return payload.errorContext === 'model_call'
        ? failureFrom(text(fields(payload.error).message) ?? '')
        : undefined;
    case 'sessionEnd':
      return { type: 'session_end' };
    default:
      return toolCall(payload, lacks);
  }
}

/** A skill's slash command arrives as the whole text of the skill. */
function typedPrompt(prompt: string): string {
  const command = /^The user explicitly invoked the "(\/[^"]+)" skill\./.exec(prompt)?.[1];
  if (!command) return typedByUser(prompt);
  return `${command} ${/\nARGUMENTS: ([\s\S]*)\n<\/skill-context>/.exec(prompt)?.[1] ?? ''}`.trim();
}

function toolCall(payload: Fields, lacks: Delivery['lacks']): EventDetail | undefined {
  const tool = identifier(payload.toolName);
  if (!tool) return lacks('toolName');
  const input = toolInput(payload.toolArgs);
  const { resultType, textResultForLlm } = fields(payload.toolResult);
  const isError = resultType !== 'success';
  if (!('error' in payload) && !text(resultType)) return lacks('toolResult.resultType');
  const required = REQUIRED_INPUT.get(tool);
  if (required && !isError && input[required] === undefined) return lacks(`toolArgs.${required}`);
  const output = text(textResultForLlm) ?? text(payload.error) ?? '';
  if (tool === 'task' && !isError && input.mode !== 'background')
    return { type: 'subagent_report', text: output };
  return { type: 'tool', tool, action: toolAction({ tool, input, output, isError }) };
}
