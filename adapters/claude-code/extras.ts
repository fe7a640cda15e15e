import path from 'node:path';
import type { Extras } from '../extras.ts';
import { claudeHome } from './index.ts';

export const claudeCodeExtras: Extras = {
  skills: {
    folder: {
      project: '.claude/skills',
      user: (home, env) => path.join(claudeHome(home, env), 'skills'),
    },
    prefix: '/',
    argumentToken: '$ARGUMENTS',
  },
  mcp: {
    file: {
      project: '.mcp.json',
      user: (home, env) => path.join(env.CLAUDE_CONFIG_DIR || home, '.claude.json'),
    },
    format: 'json',
    table: 'mcpServers',
    notice: 'Claude Code may ask you to approve the "harn" MCP server; /mcp shows whether it is connected.',
  },
  statusLine: { sharedFile: '.claude/settings.json' },
};
