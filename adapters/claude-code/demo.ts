import path from 'node:path';
import type { DemoHost } from '../host-setup.ts';
import { type Fields, fields, parseFields, text } from '../payload.ts';

export function demoHost(cwd: string): DemoHost {
  const event = (hook_event_name: string, rest: Fields): Fields => ({
    session_id: 'demo',
    cwd,
    hook_event_name,
    ...rest,
  });
  const tool = (tool_name: string, tool_input: Fields, tool_response: Fields = {}): Fields =>
    event('PostToolUse', { tool_name, tool_input, tool_response });
  return {
    start: () => event('SessionStart', { source: 'startup' }),
    prompt: (prompt) => event('UserPromptSubmit', { prompt }),
    edit: (file) => tool('Write', { file_path: path.join(cwd, file) }),
    passed: (command, stdout) => tool('Bash', { command }, { stdout }),
    failed: (command, output) =>
      event('PostToolUseFailure', {
        tool_name: 'Bash',
        tool_input: { command },
        error: `Exit code 1\n${output}`,
      }),
    checklist: (items) =>
      tool('TodoWrite', { todos: Object.entries(items).map(([content, status]) => ({ content, status })) }),
    reply: (last_assistant_message) => event('Stop', { last_assistant_message }),
    beforeCompaction: () => event('PreCompact', { trigger: 'auto' }),
    afterCompaction: () => event('SessionStart', { source: 'compact' }),
    injectedText: (output) => text(fields(parseFields(output).hookSpecificOutput).additionalContext) ?? '',
  };
}
