import type { ToolAction } from '../events.ts';
import { patchedFiles } from '../patch.ts';
import { checklistItems, type Fields, fields, text } from '../payload.ts';
import { dialogueAction } from './dialogue.ts';

export function toolAction(payload: Fields): ToolAction | undefined {
  const input = fields(payload.tool_input);
  const command = text(input.command);
  if (payload.tool_name === 'update_plan')
    return { type: 'checklist', items: checklistItems(input.plan, 'step') };
  if (!command || !['Bash', 'apply_patch'].includes(String(payload.tool_name)))
    return dialogueAction(text(payload.tool_name) ?? '', input, payload.tool_response);
  // Codex gives no exit code, and fires this for failed commands too.
  if (payload.tool_name === 'Bash')
    return { type: 'command', command, output: text(payload.tool_response) ?? '' };
  // The patch names both ends of a move; the response names only the new one.
  const files = patchedFiles(command);
  // Relative paths start at the payload's `cwd`, which follows a shell's `cd`. Its `workspace_cwd` does not.
  return { type: 'edit', paths: files };
}
