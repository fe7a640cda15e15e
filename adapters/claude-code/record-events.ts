import type { EventDetail } from '../events.ts';
import { typedByUser } from '../machine-text.ts';
import { type Fields, fields, text } from '../payload.ts';
import type { AsHook } from '../transcripts/contract.ts';
import { textsOf, withReset } from '../transcripts/support.ts';

/** What the host writes as the user when they run a built-in command or a shell command of their own. */
export const LOCAL =
  /^\s*<(?:command-name|local-command-\w+|bash-(?:input|stdout|stderr)|user-memory-input)>/;
const REFUSED = /^The user doesn't want to (?:proceed with this tool use|take this action)/;

/** The prompt event for a `user` record or a queued message, if it was sent to the model as a request. */
export function promptOf(record: Fields, content: unknown, asHook: AsHook): EventDetail | undefined {
  const plan = text(record.planContent);
  if (plan) {
    const feedback = text(record.planFeedback);
    return { type: 'prompt', text: '', decisions: [{ type: 'plan', approved: true, text: plan, feedback }] };
  }
  const origin = text(fields(record.origin).kind) ?? 'human';
  if (origin !== 'human' || record.promptSource === 'system') return { type: 'prompt', text: '' };
  const blocks = textsOf(content);
  const isLocal = record.origin === undefined && LOCAL.test(blocks[0] ?? '');
  if (isLocal || record.isMeta === true || record.rowSource === 'harness') return undefined;
  // An IDE sends its own blocks beside the typed one.
  const typed = blocks.length > 1 ? blocks.map(typedByUser).filter(Boolean) : blocks;
  return asHook({ hook_event_name: 'UserPromptSubmit', prompt: asTyped(typed.join('\n')) });
}

/** A slash command is recorded as markup. */
function asTyped(prompt: string): string {
  if (!/^<command-(?:message|name)>/.test(prompt)) return prompt;
  const inside = (tag: string): string => prompt.split(`<${tag}>`)[1]?.split(`</${tag}>`)[0] ?? '';
  return `${inside('command-name')} ${inside('command-args')}`.trim();
}

/** What the hooks get for a tool call, from its `tool_use` and `tool_result` blocks and the record of the latter. */
export function callEvents(
  call: Fields,
  result: Fields,
  record: Fields,
  asHook: AsHook,
): (EventDetail | undefined)[] {
  if (record.toolCallEnded === 'stopped_during_run') return [];
  const output = textsOf(result.content).join('\n');
  const named = { tool_name: call.name, tool_input: call.input, tool_use_id: call.id };
  const batch = asHook({
    hook_event_name: 'PostToolBatch',
    tool_calls: [{ ...named, tool_response: output }],
  });
  // A subagent's records leave out the structured result.
  const response = record.toolUseResult ?? { stdout: output };
  if (result.is_error !== true)
    return [asHook({ hook_event_name: 'PostToolUse', ...named, tool_response: response }), batch];
  const neverRan = record.toolDenialKind || REFUSED.test(output) || output.startsWith('<tool_use_error>');
  return neverRan ? [batch] : [asHook({ hook_event_name: 'PostToolUseFailure', ...named, error: output })];
}

/** Older versions say what went wrong only in prose. */
export function failureOf(record: Fields, said: string, asHook: AsHook): EventDetail | undefined {
  const error = text(record.error) ?? (/\blimit\b|\b429\b/i.test(said) ? 'rate_limit' : undefined);
  const failure = asHook({ hook_event_name: 'StopFailure', error, last_assistant_message: said });
  return withReset(failure, fields(record.quotaLimits).resetsAt);
}
