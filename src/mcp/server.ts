import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { fields } from '#adapters/payload';
import { HOOK_TOOL } from '#adapters/served';
import { errorMessage } from '#base/errors';
import { redactSecrets } from '#base/privacy/secrets';
import { printable } from '#base/text/quote';
import { version } from '../../package.json';
import { openCall, type ServerOptions } from './call.ts';
import { HookTool } from './hook-tool.ts';
import { pluginConvention, withDirectory } from './plugin.ts';
import { SessionInput, type Tool } from './tool.ts';
import { TOOLS } from './tools.ts';

/** Has the loader read every bundle now, since an upgrade may replace or remove them while this runs. */
export const outlivesUpgrades = true;

/** Serves the tools on stdio until the host closes it. */
export async function serve(options: ServerOptions): Promise<void> {
  const experimental = (await pluginConvention(options))?.serverCapabilities;
  const server = new McpServer({ name: 'harn', version }, experimental && { capabilities: { experimental } });
  for (const tool of TOOLS) {
    const { name, description, inputSchema, readOnly } = tool;
    // Hosts ask before each call of a tool that may destroy data or reach the network. None of these can.
    const annotations = { readOnlyHint: readOnly, destructiveHint: false, openWorldHint: false };
    server.registerTool(name, { description, inputSchema, annotations }, (input, { _meta }) =>
      answer(tool, input, _meta, options),
    );
  }
  // Hosts end a server with a signal, and the loader saves its compiled code only at an orderly exit.
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(0));
  const hookTool = new HookTool();
  await hookTool.start(options);
  // At its usual limit the transport would close for good on one large tool result.
  const transport = new StdioServerTransport(process.stdin, process.stdout, { maxBufferSize: Infinity });
  await server.connect(transport);
  // The SDK lists every tool that it can call, so the hook tool is answered before it.
  const passOn = transport.onmessage;
  transport.onmessage = (message) => {
    if (!('id' in message && 'method' in message) || message.method !== 'tools/call')
      return passOn?.(message);
    const { name, arguments: input, _meta } = fields(message.params);
    if (name !== HOOK_TOOL) return passOn?.(message);
    void hookTool.call(fields(input), fields(_meta)).then((text) => {
      const result: CallToolResult = { content: text === undefined ? [] : [{ type: 'text', text }] };
      return transport.send({ jsonrpc: '2.0', id: message.id, result });
    });
  };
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
    const call = await openCall(
      await withDirectory(options, fields(meta)),
      fields(meta),
      SessionInput.parse(fields(input).session),
    );
    redact = call.project.privacy.redact;
    return { content: content(await tool.run(call, input)) };
  } catch (error) {
    return { content: content(redact(errorMessage(error))), isError: true };
  }
}
