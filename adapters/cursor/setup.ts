import path from 'node:path';
import type { HostSetup } from '../host-setup.ts';
import { jsonWiring, namedEventProbe } from '../json-wiring.ts';

/** Never run against the real host. */
export const setup: HostSetup = {
  programs: ['cursor', 'cursor-agent'],
  wiring: jsonWiring(
    ({ matcher, timeoutSeconds: timeout }, command) => ({ command, ...(matcher && { matcher }), timeout }),
    { version: 1 },
  ),
  notice:
    'Cursor gets the journal and manual checkpoints, in a trusted workspace. It is not briefed after compaction.',
  probePayload: namedEventProbe,
  skills: {
    folder: { project: '.cursor/skills', user: (home) => path.join(home, '.cursor', 'skills') },
    prefix: '/',
  },
  mcp: {
    file: { project: '.cursor/mcp.json', user: (home) => path.join(home, '.cursor', 'mcp.json') },
    format: 'json',
    table: 'mcpServers',
    // biome-ignore lint/suspicious/noTemplateCurlyInString: the host fills it in
    directoryToken: '${workspaceFolder}',
    notice: 'Cursor may ask you to enable the "harn" MCP server in its settings.',
  },
};
