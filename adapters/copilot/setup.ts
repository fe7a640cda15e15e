import path from 'node:path';
import { REMOVE_KEY, settingsProblem } from '../findings.ts';
import type { HostSetup } from '../host-setup.ts';
import { jsonWiring } from '../json-wiring.ts';
import { sharedSkills } from '../shared-skills.ts';
import { copilotHome } from './home.ts';
import { plugin, SERVER_ENTRY } from './plugin-setup.ts';

export const setup: HostSetup = {
  programs: ['copilot'],
  userFolder: copilotHome,
  // Under the key `command`, Windows would give the same text to PowerShell.
  wiring: jsonWiring(({ timeoutSeconds: timeoutSec }, bash) => ({ type: 'command', bash, timeoutSec }), {
    version: 1,
  }),
  notice: "Copilot CLI runs a project's hooks only in a folder that you trust.",
  servedWarnings: {
    'claude-code':
      'Copilot CLI also reads .claude/settings.local.json, and skips that whole file, with a warning, while its hooks call an MCP server. harn records Copilot all the same. `harn init --adapter claude-code --no-mcp` undoes this.',
  },
  plugin,
  skills: sharedSkills('/'),
  mcp: {
    file: {
      project: '.github/mcp.json',
      user: (home, env) => path.join(copilotHome(home, env), 'mcp-config.json'),
    },
    format: 'json',
    table: 'mcpServers',
    entry: SERVER_ENTRY,
  },
  inspect: ({ files }) =>
    files
      .filter(({ settings }) => settings.disableAllHooks === true)
      .map(({ file }) =>
        settingsProblem(`The hooks in ${file} are switched off by disableAllHooks.`, REMOVE_KEY),
      ),
  probePayload: ({ name }, { id, cwd, prompt }) => ({
    ...{ sessionId: id, cwd, prompt, toolName: 'probe', errorContext: 'model_call' },
    ...(name === 'postToolUseFailure' ? { error: 'failed' } : { toolResult: { resultType: 'success' } }),
  }),
};
