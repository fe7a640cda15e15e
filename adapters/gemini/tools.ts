import type { Decision, ShellRun, ToolAction } from '../events.ts';
import { checklistItems, type Fields, fields, list, parseFields, text } from '../payload.ts';
import type { ToolCall } from '../tool-calls.ts';

/** The input that a tool always has, so that its lack shows a change in the host. */
export const REQUIRED_INPUT = new Map([
  ['run_shell_command', 'command'],
  ['write_file', 'file_path'],
  ['replace', 'file_path'],
  ['write_todos', 'todos'],
]);

const UNTRUSTED = /^<untrusted_context[^>]*>\n([\s\S]*)\n<\/untrusted_context>$/;
/** The lines that the host adds after a command's output. */
const SHELL_FOOTER =
  /(?:\nExit Code: (-?\d{1,9}))?(\nSignal: .*)?(?:\nBackground PIDs: .*)?(?:\nProcess Group PGID: \d+)?$/;

export function toolAction({ tool, input, output, isError }: ToolCall): ToolAction | undefined {
  const command = text(input.command);
  if (tool === 'run_shell_command') return command ? shellRun(command, input, output, isError) : undefined;
  if (isError) return undefined;
  const file = text(input.file_path);
  switch (tool) {
    case 'write_file':
    case 'replace':
      return file ? { type: 'edit', paths: [file] } : undefined;
    case 'read_file':
      return file ? { type: 'read', paths: [file] } : undefined;
    case 'write_todos':
      return { type: 'checklist', items: checklistItems(input.todos, 'description') };
    case 'ask_user':
      return { type: 'decisions', decisions: answers(input, output) };
    case 'exit_plan_mode':
      return { type: 'decisions', decisions: planVerdict(output) };
    default:
      return undefined;
  }
}

/** A tool's result is a string, a part or a list of parts. */
export function resultText(content: unknown): string {
  const parts = Array.isArray(content) ? content : [content];
  const whole = parts.flatMap((part) => text(part) ?? text(fields(part).text) ?? []).join('\n');
  return UNTRUSTED.exec(whole)?.[1] ?? whole;
}

function shellRun(command: string, input: Fields, result: string, isError: boolean): ShellRun {
  if (input.is_background === true || /^Command (?:moved to|is running in) background/.test(result))
    return { type: 'command', command, output: '', background: true };
  if (isError || /^Command was (?:automatically )?cancelled/.test(result))
    return { type: 'command', command, output: result, interrupted: true };
  // The host can be set to have a model sum the result up, which leaves the exit code unknown.
  if (!result.startsWith('Output: ')) return { type: 'command', command, output: result };
  const [footer = '', code = '0', signal] = SHELL_FOOTER.exec(result) ?? [];
  const output = result.slice('Output: '.length, result.length - footer.length).replace(/^\(empty\)$/, '');
  return {
    type: 'command',
    command,
    output,
    ...(signal ? { interrupted: true } : { exitCode: Number(code) }),
  };
}

function answers(input: Fields, output: string): Decision[] {
  const given = fields(parseFields(output).answers);
  return list(input.questions).flatMap((each, index) => {
    const [question, answer] = [text(fields(each).question), text(given[index])];
    return question && answer ? { type: 'answer', question, answer } : [];
  });
}

function planVerdict(output: string): Decision[] {
  const approved = output.startsWith('Plan approved');
  if (!approved && !output.startsWith('Plan rejected')) return [];
  const feedback = /^Plan rejected\. User feedback: ([\s\S]*)\n\nThe plan is stored at/.exec(output)?.[1];
  return [{ type: 'plan', approved, feedback, file: /plan is stored at: (.+)/.exec(output)?.[1] }];
}
