import { shellQuote } from '#base/text/quote';
import type { EventDetail } from '../events.ts';
import { type Fields, fields, integer, list, parseFields, text } from '../payload.ts';
import type { AsHook } from '../transcripts/contract.ts';
import { textsOf } from '../transcripts/support.ts';

/** A finished call, and the folder that it ran in if it names one. */
export interface Call {
  detail: EventDetail | undefined;
  cwd?: string;
  unseen?: boolean;
}

interface Run {
  command: string;
  cwd?: string;
  output: string;
}

const SHELL_TOOLS = ['exec_command', 'shell', 'shell_command', 'container.exec'];
const PLAN_STEP =
  /\bstep["']?\s*:\s*(["'`])((?:(?!\1)[^\\]|\\.){1,2000})\1\s*,\s*["']?status["']?\s*:\s*["'`](\w+)/g;

/** Turns a rollout's tool calls into what PostToolUse gives for them, with the exit code that no hook is told. */
export class Calls {
  /** Newer rollouts have an item for each command, patch and MCP call. Older ones have only the model's side. */
  hasItems = false;
  private readonly pending = new Map<unknown, Fields>();
  /** Commands that outlived their call, by the id under which the model polls them. */
  private readonly running = new Map<string, Run>();

  constructor(private readonly asHook: AsHook) {}

  fromItem(item: Fields): Call[] {
    if (item.type === 'CommandExecution' && item.source !== 'user_shell') {
      const command = commandLine(item.command);
      if (item.status === 'declined') return [refusal(command)];
      const run = { command, cwd: folderOf(item.cwd), output: text(item.aggregated_output) ?? '' };
      return [this.shell(run, integer(item.exit_code))];
    }
    if (item.status !== 'completed') return [];
    if (item.type === 'McpToolCall')
      return [this.tool(`mcp__${text(item.server)}__${text(item.tool)}`, item.arguments, item.result)];
    if (item.type !== 'FileChange') return [];
    const lines = Object.entries(fields(item.changes)).flatMap(([file, change]) => {
      const movedTo = text(fields(change).move_path);
      return [`*** Update File: ${file}`, ...(movedTo ? [`*** Move to: ${movedTo}`] : [])];
    });
    return [this.tool('apply_patch', { command: lines.join('\n') }, text(item.stdout))];
  }

  fromResponse(response: Fields): Call[] {
    if (response.type === 'function_call' || response.type === 'custom_tool_call')
      this.pending.set(response.call_id, response);
    if (response.type !== 'function_call_output' && response.type !== 'custom_tool_call_output') return [];
    const call = this.pending.get(response.call_id);
    this.pending.delete(response.call_id);
    const name = text(call?.name);
    if (!call || !name) return [];
    const input = parseFields(text(call.arguments) ?? '');
    const output = textsOf(response.output).join('\n');
    if (name === 'exec') return this.planInScript(text(call.input) ?? '');
    const fullName = `${text(call.namespace) ?? ''}${name}`;
    const hasItem = [...SHELL_TOOLS, 'write_stdin', 'apply_patch'].includes(name) || /^mcp__/.test(fullName);
    if (hasItem && this.hasItems) return [];
    if (name === 'write_stdin') return this.progress(this.running.get(String(input.session_id)), output);
    if (name === 'apply_patch') return this.patch(text(call.input) ?? text(input.input), output);
    if (!SHELL_TOOLS.includes(name)) return [this.tool(fullName, input, output)];
    const command = commandLine(input.cmd ?? input.command);
    if (/^apply_patch\b/.test(command)) return this.patch(command, output, text(input.workdir));
    return this.progress({ command, cwd: text(input.workdir), output: '' }, output);
  }

  private patch(command: string | undefined, output: string, cwd?: string): Call[] {
    const isApplied = output.includes('Success. Updated the following files');
    return isApplied ? [{ ...this.tool('apply_patch', { command }, output), cwd }] : [];
  }

  /** The result is a header and the output, or in the oldest versions JSON. */
  private progress(run: Run | undefined, result: string): Call[] {
    if (!run) return [];
    const json = result.startsWith('{') ? parseFields(result) : {};
    const header = /^(?:.*\n){0,6}?Output:\n/.exec(result)?.[0] ?? '';
    run.output += text(json.output) ?? (json.metadata ? '' : result.slice(header.length));
    const processId = /^Process running with session ID (\d+)/m.exec(header)?.[1];
    if (processId) {
      this.running.set(processId, run);
      return [];
    }
    for (const [id, other] of this.running) if (other === run) this.running.delete(id);
    if (/^(?:exec command )?rejected by user/.test(result)) return [refusal(run.command)];
    const code = /^(?:Process exited with code|Exit code:) (-?\d{1,9})$/m.exec(header)?.[1];
    return [this.shell(run, code ? Number(code) : integer(fields(json.metadata).exit_code))];
  }

  /** A model that calls tools from a script leaves no other record of its plan. */
  private planInScript(script: string): Call[] {
    const start = script.lastIndexOf('tools.update_plan(');
    if (start < 0) return [];
    const plan = [...script.slice(start).matchAll(PLAN_STEP)].map(([, , step = '', status]) => ({
      step: parseFields(`{"step":"${step}"}`).step ?? step.replace(/\\(.)/g, '$1'),
      status,
    }));
    return plan.length > 0 ? [this.tool('update_plan', { plan }, '')] : [];
  }

  private shell({ command, cwd, output }: Run, exitCode: number | undefined): Call {
    const { detail } = this.tool('Bash', { command }, output);
    if (detail?.type === 'tool' && detail.action?.type === 'command') {
      // A command that was killed is given the code -1.
      if (exitCode !== undefined && exitCode < 0) detail.action.interrupted = true;
      else detail.action.exitCode = exitCode;
    }
    // A hook may have kept nothing of a command that it did not know to have failed.
    return { detail, cwd, unseen: Boolean(exitCode) };
  }

  private tool(tool_name: string, tool_input: unknown, tool_response: unknown): Call {
    return { detail: this.asHook({ hook_event_name: 'PostToolUse', tool_name, tool_input, tool_response }) };
  }
}

function refusal(call: string): Call {
  return {
    detail: { type: 'actions', actions: [{ type: 'decisions', decisions: [{ type: 'refusal', call }] }] },
  };
}

/** The line that the model wrote, without the shell that was started for it. */
function commandLine(command: unknown): string {
  if (typeof command === 'string') return command;
  const words = list(command).filter((word) => typeof word === 'string');
  if (words.length > 2 && /^(?:-l?c|-Command|\/c)$/i.test(words.at(-2) ?? '')) return words.at(-1) ?? '';
  const quoted = (word: string): string => (/^[\w@%+=:,./-]+$/.test(word) ? word : shellQuote(word));
  return words.map(quoted).join(' ');
}

/** By hand, since the URL may come from another system than this one. */
function folderOf(url: unknown): string | undefined {
  try {
    const given = text(url);
    return given?.startsWith('file://')
      ? decodeURIComponent(given.replace(/^file:\/\/(?:\/(?=\w:))?/, ''))
      : given;
  } catch {
    return undefined;
  }
}
