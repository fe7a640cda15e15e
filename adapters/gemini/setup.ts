import type { HostSetup } from '../host-setup.ts';
import { jsonWiring, namedEventProbe } from '../json-wiring.ts';
import { sharedSkills } from '../shared-skills.ts';
import { inspect } from './health.ts';
import { SETTINGS_FILE } from './home.ts';
import { plugin } from './plugin-setup.ts';

export const setup: HostSetup = {
  programs: ['gemini'],
  wiring: jsonWiring(
    ({ name, matcher, timeoutSeconds }, command) => ({
      ...(matcher && { matcher }),
      // The host shows this name in place of the command.
      hooks: [{ type: 'command', name: `harn-${name}`, command, timeout: timeoutSeconds * 1000 }],
    }),
    {},
    { comments: true },
  ),
  notice:
    "Gemini CLI runs a project's hooks only if you trust the folder and start it at the top of the checkout.",
  plugin,
  skills: sharedSkills('/'),
  mcp: { file: SETTINGS_FILE, format: 'json', comments: true, table: 'mcpServers', isTableOptional: true },
  inspect,
  probePayload: (event, session) => ({
    ...namedEventProbe(event, session),
    ...{ trigger: 'manual', prompt_response: 'Done.', details: { command: 'true' } },
    llm_request: { messages: [{ role: 'user', content: session.prompt }] },
  }),
};
