import type { ShellRun, ToolAction } from '../events.ts';
import { checklistItems, checklistStatus, type Fields, fields, identifier, text } from '../payload.ts';
import { dialogueAction } from './dialogue.ts';

const SHELL_TOOLS = ['Bash', 'PowerShell'];
const EDIT_TOOLS = ['Edit', 'MultiEdit', 'Write', 'NotebookEdit'];
export const WRITING_TOOLS = [...SHELL_TOOLS, ...EDIT_TOOLS, 'TodoWrite', 'TaskCreate', 'TaskUpdate'];

export function toolAction(payload: Fields): ToolAction | undefined {
  const tool = text(payload.tool_name) ?? '';
  const input = fields(payload.tool_input);
  const response = fields(payload.tool_response);
  const failed = payload.hook_event_name === 'PostToolUseFailure';
  if (SHELL_TOOLS.includes(tool)) {
    const command = text(input.command);
    if (!command) return undefined;
    return failed ? failedRun(command, text(payload.error) ?? '') : finishedRun(command, input, response);
  }
  if (failed || response.success === false) return undefined;
  if (EDIT_TOOLS.includes(tool)) {
    const file = text(input.file_path) ?? text(input.notebook_path);
    return file ? { type: 'edit', paths: [file] } : undefined;
  }
  if (tool === 'TodoWrite') return { type: 'checklist', items: checklistItems(input.todos, 'content') };
  if (tool !== 'TaskCreate' && tool !== 'TaskUpdate')
    return dialogueAction(tool, input, payload.tool_response);
  const id = identifier(input.taskId) ?? identifier(fields(response.task).id);
  if (!id) return undefined;
  return {
    type: 'checklist_item',
    item: { id, text: text(input.subject), status: checklistStatus(input.status) },
  };
}

/** There is no exit code here, but a command that exits non-zero comes as a failure event instead. */
function finishedRun(command: string, input: Fields, response: Fields): ShellRun {
  const background = input.run_in_background === true || text(response.backgroundTaskId) !== undefined;
  const interrupted = response.interrupted === true;
  // The host lets some non-zero codes pass, such as grep's 1, and then explains them.
  const succeeded = !background && !interrupted && !text(response.returnCodeInterpretation);
  const output = [text(response.stdout), text(response.stderr)].filter(Boolean).join('\n');
  return { type: 'command', command, output, exitCode: succeeded ? 0 : undefined, interrupted, background };
}

function failedRun(command: string, error: string): ShellRun {
  const match = /^Exit code (\d{1,9})\n?/.exec(error);
  if (!match) return { type: 'command', command, output: error, interrupted: true };
  return { type: 'command', command, output: error.slice(match[0].length), exitCode: Number(match[1]) };
}
