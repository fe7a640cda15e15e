import type { Decision, ShellRun, ToolAction } from '../events.ts';
import { patchedFiles } from '../patch.ts';
import { checklistItems, type Fields, fields, integer, list, text } from '../payload.ts';
import type { ToolCall } from '../tool-calls.ts';

/** The input that a tool always has, so that its lack shows a change in the host. */
export const REQUIRED_INPUT = new Map([
  ['bash', 'command'],
  ['write', 'filePath'],
  ['edit', 'filePath'],
  ['apply_patch', 'patchText'],
  ['todowrite', 'todos'],
]);

export function toolAction({
  tool,
  input,
  output,
  metadata,
  isError,
}: ToolCall & { metadata: Fields }): ToolAction | undefined {
  const command = tool === 'bash' ? text(input.command) : undefined;
  const file = text(input.filePath);
  if (isError && output.includes('The user rejected permission')) {
    const feedback = /with the following feedback: ([\s\S]+)/.exec(output)?.[1];
    const call = command ?? [tool, file].filter(Boolean).join(' ');
    return { type: 'decisions', decisions: [{ type: 'refusal', call, feedback }] };
  }
  if (command) return shellRun(command, output, integer(metadata.exit), isError || metadata.exit === null);
  if (tool === 'plan_exit' && (!isError || output.includes('The user dismissed')))
    return { type: 'decisions', decisions: [{ type: 'plan', approved: !isError }] };
  if (isError) return undefined;
  switch (tool) {
    case 'write':
    case 'edit':
      return file ? { type: 'edit', paths: [file] } : undefined;
    case 'apply_patch':
      return { type: 'edit', paths: patchedFiles(text(input.patchText) ?? '') };
    case 'read':
      return file ? { type: 'read', paths: [file] } : undefined;
    case 'todowrite':
      return { type: 'checklist', items: checklistItems(input.todos, 'content') };
    case 'question':
      return { type: 'decisions', decisions: answers(input, metadata) };
    default:
      return undefined;
  }
}

function shellRun(
  command: string,
  result: string,
  exitCode: number | undefined,
  interrupted: boolean,
): ShellRun {
  return { type: 'command', command, output: result === '(no output)' ? '' : result, exitCode, interrupted };
}

function answers(input: Fields, metadata: Fields): Decision[] {
  return list(input.questions).flatMap((each, index) => {
    const question = text(fields(each).question);
    const chosen = list(list(metadata.answers)[index]).flatMap((label) => text(label) ?? []);
    return question && chosen.length > 0 ? { type: 'answer', question, answer: chosen.join(', ') } : [];
  });
}
