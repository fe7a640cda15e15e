import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { fields } from '#adapters/payload';
import { errorMessage } from '#base/errors';
import { redactSecrets } from '#base/privacy/secrets';
import { printable } from '#base/text/quote';
import { version } from '../../package.json';
import { openCall, type ServerOptions } from './call.ts';
import { createTool, listTool, loadTool } from './checkpoint-tools.ts';
import { pinTool, recallTool } from './memory-tools.ts';
import { SessionInput, type Tool } from './tool.ts';

const TOOLS: readonly Tool[] = [createTool, listTool, loadTool, pinTool, recallTool];

/** Serves the tools on stdio until the host closes it. */
export async function serve(options: ServerOptions): Promise<void> {
  const server = new McpServer({ name: 'harn', version });
  for (const tool of TOOLS) {
    const { name, description, inputSchema, readOnly } = tool;
    // Hosts ask before each call of a tool that may destroy data or reach the network. None of these can.
    const annotations = { readOnlyHint: readOnly, destructiveHint: false, openWorldHint: false };
    server.registerTool(name, { description, inputSchema, annotations }, (input, { _meta }) =>
      answer(tool, input, _meta, options),
    );
  }
  await server.connect(new StdioServerTransport());
}

async function answer(
  tool: Tool,
  input: unknown,
  meta: unknown,
  options: ServerOptions,
): Promise<CallToolResult> {
  let redact = redactSecrets;
  const content = (text: string): CallToolResult['content'] => [{ type: 'text', text: printable(text) }];
  try {
    const call = await openCall(options, fields(meta), SessionInput.parse(fields(input).session));
    redact = call.project.privacy.redact;
    return { content: content(await tool.run(call, input)) };
  } catch (error) {
    return { content: content(redact(errorMessage(error))), isError: true };
  }
}
