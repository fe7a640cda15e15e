import path from 'node:path';
import type { HostSetup } from '../host-setup.ts';
import { groupedEntry, jsonWiring, namedEventProbe } from '../json-wiring.ts';
import { sharedSkills } from '../shared-skills.ts';
import { inspect } from './health.ts';
import { codexHome } from './home.ts';
import { served } from './served.ts';

export const setup: HostSetup = {
  programs: ['codex'],
  wiring: jsonWiring(groupedEntry),
  worktreeFolder: '.codex',
  notice:
    'Codex runs hooks only after you approve them: start `codex`, trust this folder, and approve the hooks on the "Hooks need review" screen or in /hooks.',
  changeNotice:
    'Codex skips a hook that has changed until you approve it again: start `codex`, or open /hooks.',
  skills: sharedSkills('$'),
  mcp: {
    file: {
      project: '.codex/config.toml',
      user: (home, env) => path.join(codexHome(home, env), 'config.toml'),
    },
    format: 'toml',
    table: 'mcp_servers',
    // A server gets only a few variables, and those that are named here.
    entry: { env_vars: ['HARN_STREAM', 'HARN_DISABLE', 'HARN_LOG'] },
  },
  served,
  inspect,
  probePayload: namedEventProbe,
};
