import type { EventDetail, HostEvent, ShellRun } from '../events.ts';
import { typedByUser } from '../machine-text.ts';
import { type Fields, fields, identifier, integer, list, parseFields, text } from '../payload.ts';

export function parse(payload: Fields): HostEvent | undefined {
  const name = text(payload.hook_event_name);
  const sessionId = identifier(payload.conversation_id) ?? identifier(payload.session_id);
  const detail = parseDetail(payload);
  if (!name || !sessionId || !detail) return undefined;
  const projectDirectory = text(list(payload.workspace_roots)[0]);
  const cwd = text(payload.cwd) ?? projectDirectory;
  return { name, sessionId, cwd, projectDirectory, model: identifier(payload.model), detail };
}

function parseDetail(payload: Fields): EventDetail | undefined {
  switch (payload.hook_event_name) {
    case 'sessionStart':
      return { type: 'session_start', source: 'new' };
    case 'beforeSubmitPrompt':
      return { type: 'prompt', text: typedByUser(text(payload.prompt) ?? '') };
    case 'postToolUse':
    case 'postToolUseFailure': {
      const tool = identifier(payload.tool_name);
      return tool
        ? { type: 'tool', tool, action: tool === 'Shell' ? shellRun(payload) : undefined }
        : undefined;
    }
    case 'afterFileEdit': {
      const file = text(payload.file_path);
      return file ? { type: 'tool', tool: 'Edit', action: { type: 'edit', paths: [file] } } : undefined;
    }
    case 'stop':
      // A turn that was cut short leaves its request open.
      return payload.status === 'aborted' || payload.status === 'error' ? undefined : { type: 'reply' };
    case 'sessionEnd':
      return { type: 'session_end' };
    default:
      return undefined;
  }
}

function shellRun(payload: Fields): ShellRun | undefined {
  const command = text(fields(payload.tool_input).command);
  if (!command) return undefined;
  if (payload.hook_event_name === 'postToolUseFailure') {
    return { type: 'command', command, output: text(payload.error_message) ?? '', interrupted: true };
  }
  const result = parseFields(text(payload.tool_output) ?? '');
  const output = [result.output, result.stdout, result.stderr].map(text).filter(Boolean).join('\n');
  return { type: 'command', command, output, exitCode: integer(result.exitCode) };
}
