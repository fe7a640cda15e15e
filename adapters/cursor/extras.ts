import path from 'node:path';
import type { Extras } from '../extras.ts';

/** Never run against the real host. */
export const cursorExtras: Extras = {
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
