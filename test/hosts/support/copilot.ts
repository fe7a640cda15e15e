import fs from 'node:fs';
import path from 'node:path';
import { chatCompletions, QUOTA_EXCEEDED } from './chat-completions.ts';
import { installHost, oneShot, processPerPrompt } from './host-process.ts';
import { startMockModel } from './mock-model.ts';
import { openTerminal } from './terminal.ts';

/** The real Copilot CLI in a scratch repository, offline, with a mock model as its provider. */
export async function realCopilot(box) {
  installHost(box, 'copilot');
  const model = await startMockModel(chatCompletions(/write the summary now/i));
  box.write(path.join(box.home, '.copilot/config.json'), JSON.stringify({ trustedFolders: [box.root] }));
  const env = {
    SHELL: '/bin/bash',
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
    COPILOT_PROVIDER_BASE_URL: `${model.url}/v1`,
    COPILOT_PROVIDER_API_KEY: 'dummy',
    COPILOT_MODEL: 'mock',
    COPILOT_PROVIDER_MAX_PROMPT_TOKENS: '100000',
    COPILOT_PROVIDER_MAX_OUTPUT_TOKENS: '4000',
  };
  const tool = (name, input) => ({ tool: name, input });
  const sql = (query) => tool('sql', { description: 'To-do list', query });
  const startOneShot = (prompt, { args = [], cwd } = {}) =>
    oneShot(box, 'copilot', ['--allow-all-tools', ...args, '-p', prompt], { env, cwd });

  return {
    id: 'copilot',
    model,
    env,
    tool,
    mcp: (name, input) => tool(`harn-${name}`, input),
    skillPrefix: '/',
    say: (text) => ({ text }),
    shell: (command) => tool('bash', { command, description: 'Run' }),
    create(file, file_text) {
      // The tool makes no folders.
      fs.mkdirSync(path.dirname(box.path(file)), { recursive: true });
      return tool('create', { path: box.path(file), file_text });
    },
    checklist: (open, done) => [
      sql(`INSERT INTO todos (id, title) VALUES ('first', '${done}'), ('second', '${open}')`),
      sql("UPDATE todos SET status = 'done' WHERE id = 'first'"),
    ],
    /** It compacts in the background, beside the next request. */
    fillingContext: (step) => ({ ...step, tokens: 88_000 }),
    limitReached: QUOTA_EXCEEDED,
    startOneShot,
    open: processPerPrompt(startOneShot, ['--continue']),

    async openTerminal({ args = ['--allow-all-tools'], cwd } = {}) {
      const terminal = openTerminal(box, ['copilot', ...args], { env, cwd });
      await terminal.waitFor(/\/ commands/);
      return terminal;
    },
  };
}
