import type { Decision, ShellRun, ToolAction } from '../events.ts';
import { patchedFiles } from '../patch.ts';
import { type Fields, fields, parseFields, text } from '../payload.ts';
import type { ToolCall } from '../tool-calls.ts';
import { todoChanges } from './todo-sql.ts';

/** The input that a tool always has, so that its lack shows a change in the host. */
export const REQUIRED_INPUT = new Map([
  ['bash', 'command'],
  ['create', 'path'],
  ['edit', 'path'],
  ['sql', 'query'],
]);

const EXIT_LINE = /\n?<(?:[^<>\n]{0,80} completed|exited) with exit code (-?\d{1,9})>\s*$/;
const STILL_RUNNING = /<command (?:started in|with shellId: \S+ (?:is still running|moved to background))/;

/** Arguments come as an object, as its JSON, or for `apply_patch` as the patch itself. */
export function toolInput(args: unknown): Fields {
  if (typeof args !== 'string') return fields(args);
  return args.trimStart().startsWith('{') ? parseFields(args) : { input: args };
}

export function toolAction({ tool, input, output, isError }: ToolCall): ToolAction | undefined {
  const command = tool === 'bash' || tool === 'powershell' ? text(input.command) : undefined;
  const file = text(input.path);
  if (isError && output.startsWith('The user rejected this tool call')) {
    const feedback = /User feedback: ([\s\S]+)/.exec(output)?.[1];
    const call = command ?? [tool, file].filter(Boolean).join(' ');
    return { type: 'decisions', decisions: [{ type: 'refusal', call, feedback }] };
  }
  if (command) return shellRun(command, output, isError);
  if (tool === 'exit_plan_mode') return { type: 'decisions', decisions: planVerdict(input, output) };
  if (isError) return undefined;
  switch (tool === 'str_replace_editor' ? input.command : tool) {
    case 'create':
    case 'edit':
    case 'str_replace':
    case 'insert':
      return file ? { type: 'edit', paths: [file] } : undefined;
    case 'apply_patch':
      return { type: 'edit', paths: patchedFiles(text(input.input) ?? text(input.patch) ?? '') };
    case 'view':
      return file ? { type: 'read', paths: [file] } : undefined;
    case 'sql':
      return { type: 'checklist_changes', changes: todoChanges(text(input.query) ?? '') };
    case 'ask_user':
      return { type: 'decisions', decisions: answers(input, output) };
    case 'task_complete':
      return { type: 'message', text: text(input.summary) ?? '' };
    default:
      return mcpCall(tool, input, output);
  }
}

/** A command that exits with an error is still a success to the host. */
function shellRun(command: string, result: string, isError: boolean): ShellRun {
  if (isError) return { type: 'command', command, output: result, interrupted: true };
  const exit = EXIT_LINE.exec(result);
  if (exit)
    return { type: 'command', command, output: result.slice(0, exit.index), exitCode: Number(exit[1]) };
  return { type: 'command', command, output: result, background: STILL_RUNNING.test(result) };
}

function answers(input: Fields, output: string): Decision[] {
  const question = text(input.question) ?? text(input.message);
  const answer = /^User (?:selected|responded):\s*([\s\S]+)/.exec(output)?.[1];
  return question && answer ? [{ type: 'answer', question, answer }] : [];
}

function planVerdict(input: Fields, output: string): Decision[] {
  const verdict = /^\W*Plan (not )?approved/.exec(output);
  const feedback = /User feedback:\s*([\s\S]*)\n\nPlease update the plan/.exec(output)?.[1];
  return verdict ? [{ type: 'plan', approved: !verdict[1], feedback, text: text(input.summary) }] : [];
}

/** The host names such a tool `server-tool`, and has no hyphen in the names of its own. */
function mcpCall(name: string, input: Fields, output: string): ToolAction | undefined {
  const [, server, tool] = /^(.+)-([^-]*_.*)$/.exec(name) ?? /^([^-]+)-(.+)$/.exec(name) ?? [];
  return server && tool ? { type: 'mcp', server, tool, input, output } : undefined;
}
