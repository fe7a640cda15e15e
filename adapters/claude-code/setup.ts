import path from 'node:path';
import type { HostSetup } from '../host-setup.ts';
import { groupedEntry, jsonWiring, namedEventProbe } from '../json-wiring.ts';
import { demoHost } from './demo.ts';
import { inspect } from './health.ts';
import { claudeHome } from './home.ts';
import { plugin } from './plugin-setup.ts';
import { served } from './served.ts';

export const setup: HostSetup = {
  programs: ['claude'],
  wiring: jsonWiring(groupedEntry),
  otherHookFiles: ['.claude/settings.json'],
  teamNotice:
    'Claude Code reads .claude/settings.json only when it is started at the top of the checkout. To record sessions started in a subdirectory too, add `harn init --global`.',
  plugin,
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
  served,
  sharedStatusLineFile: '.claude/settings.json',
  inspect,
  probePayload: namedEventProbe,
  demo: demoHost,
};
