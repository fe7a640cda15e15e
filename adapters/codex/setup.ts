import type { HostSetup } from '../host-setup.ts';
import { groupedEntry, jsonWiring, namedEventProbe } from '../json-wiring.ts';
import { sharedSkills } from '../shared-skills.ts';
import { userConfigFile } from './config.ts';
import { inspect } from './health.ts';
import { plugin, SERVER_VARIABLES } from './plugin-setup.ts';
import { served } from './served.ts';
import { unfitShell } from './switches.ts';

export const setup: HostSetup = {
  programs: ['codex'],
  wiring: jsonWiring(groupedEntry),
  worktreeFolder: '.codex',
  notice:
    'Codex runs hooks only after you approve them: start `codex`, trust this folder, and approve the hooks on the "Hooks need review" screen or in /hooks.',
  changeNotice:
    'Codex skips a hook that has changed until you approve it again: start `codex`, or open /hooks.',
  plugin,
  skills: sharedSkills('$'),
  mcp: {
    file: {
      project: '.codex/config.toml',
      user: userConfigFile,
    },
    format: 'toml',
    table: 'mcp_servers',
    entry: { env_vars: SERVER_VARIABLES },
  },
  served,
  inspect,
  unfitShell,
  probePayload: namedEventProbe,
};
