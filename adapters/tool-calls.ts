import type { DialogueAction } from './events.ts';
import { type Fields, fields, list, text } from './payload.ts';

/** A call that has ended, from a host that reports its result as text. */
export interface ToolCall {
  tool: string;
  input: Fields;
  /** What the model was told, be that a result or an error. */
  output: string;
  isError: boolean;
}

const MCP_TOOL = /^mcp__(.+?)__(.+)$/;

/** A call as a person would know it again: its command, or the tool and its file. */
export function describeCall(tool: string, input: Fields): string {
  const subject = text(input.file_path) ?? text(input.notebook_path) ?? text(input.url) ?? text(input.title);
  // A patch is named by its first file, since its text holds that file's contents.
  const patched = /^\*\*\* \w+ File: (.+)$/m.exec(text(input.command) ?? '')?.[1];
  if (patched) return `${tool} ${patched}`;
  return text(input.command) ?? (subject ? `${tool} ${subject}` : tool);
}

/** For hosts that name an MCP tool `mcp__<server>__<tool>`. */
export function mcpAction(name: string, input: Fields, response: unknown): DialogueAction | undefined {
  const [, server, tool] = MCP_TOOL.exec(name) ?? [];
  if (!server || !tool || fields(response).isError === true) return undefined;
  return { type: 'mcp', server, tool, input, output: resultText(response) };
}

/** A result is plain text, a list of content blocks, or an object that holds such a list. */
export function resultText(response: unknown): string {
  const blocks = list(fields(response).content ?? response);
  return text(response) ?? blocks.flatMap((block) => text(fields(block).text) ?? []).join('\n');
}
