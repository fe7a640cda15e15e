import path from 'node:path';
import { settingsProblem } from '../findings.ts';
import type { HostSetup } from '../host-setup.ts';
import { sharedSkills } from '../shared-skills.ts';
import { openCodeHome } from './home.ts';
import { plugin } from './plugin-setup.ts';
import { pluginWiring } from './wiring.ts';

export const setup: HostSetup = {
  programs: ['opencode'],
  userFolder: openCodeHome,
  wiring: pluginWiring,
  plugin,
  skills: sharedSkills('/'),
  mcp: {
    file: {
      project: '.opencode/opencode.json',
      user: (home, env) => path.join(openCodeHome(home, env), 'opencode.json'),
    },
    format: 'json',
    comments: true,
    table: 'mcp',
    isTableOptional: true,
    entry: { type: 'local' },
    hasArgsInCommand: true,
  },
  inspect({ env }) {
    if (!['1', 'true'].includes(env.OPENCODE_PURE?.toLowerCase() ?? '')) return [];
    const message = 'OPENCODE_PURE is set, so OpenCode loads no plugins.';
    return [settingsProblem(message, 'Unset that variable.')];
  },
  probePayload: ({ name }, { id, cwd, prompt }) => ({
    ...{ event: name, sessionID: id, directory: cwd, tool: 'probe' },
    parts: [{ type: 'text', text: prompt }],
  }),
};
