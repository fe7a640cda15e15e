import { expect } from 'vitest';
import { chatCompletions, QUOTA_EXCEEDED } from './chat-completions.ts';
import { installHost, oneShot, startHost } from './host-process.ts';
import { startMockModel } from './mock-model.ts';
import { openTerminal } from './terminal.ts';

/** The real OpenCode in a scratch repository, against a mock model. */
export async function realOpenCode(box, config = {}) {
  installHost(box, 'opencode');
  const model = await startMockModel(chatCompletions(/anchored summary/i));
  const mock = {
    npm: '@ai-sdk/openai-compatible',
    options: { baseURL: `${model.url}/v1`, apiKey: 'dummy' },
    models: { mock: { tool_call: true, limit: { context: 100_000, output: 4000 } } },
  };
  const env = {
    SHELL: '/bin/bash',
    OPENCODE_CONFIG_CONTENT: JSON.stringify({
      ...{ model: 'mock/mock', enabled_providers: ['mock'], provider: { mock } },
      ...{ autoupdate: false, share: 'disabled', permission: 'allow', snapshot: false, ...config },
    }),
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    // It installs a package of its own at each start. Offline, that fails at once.
    npm_config_offline: 'true',
  };
  const tool = (name, input) => ({ tool: name, input });

  return {
    id: 'opencode',
    model,
    env,
    tool,
    mcp: (name, input) => tool(`harn_${name}`, input),
    skillPrefix: '/',
    say: (text) => ({ text }),
    shell: (command) => tool('bash', { command, description: 'Run' }),
    create: (file, content) => tool('write', { filePath: box.path(file), content }),
    checklist: (open, done) => [
      tool('todowrite', {
        todos: [
          { content: done, status: 'completed', priority: 'high' },
          { content: open, status: 'pending', priority: 'high' },
        ],
      }),
    ],
    fillingContext: (step) => ({ ...step, tokens: 99_000 }),
    limitReached: QUOTA_EXCEEDED,
    startOneShot: (prompt, { args = [], cwd } = {}) =>
      oneShot(box, 'opencode', ['run', ...args, prompt], { env, cwd }),

    async openTerminal({ args = [], cwd } = {}) {
      const terminal = openTerminal(box, ['opencode', ...args], { env, cwd });
      await terminal.waitFor('Ask anything');
      return terminal;
    },

    /** Through the server that its terminal interface also talks to. `post` reaches the session's other actions. */
    async open({ cwd } = {}) {
      const server = startHost(box, 'opencode', ['serve', '--port', '0'], { env, cwd });
      const url = await new Promise((resolve, reject) => {
        server.child.stdout.on(
          'data',
          (text) => /listening on/.test(text) && resolve(/http:\S+/.exec(text)[0]),
        );
        server.done.then(({ stderr }) => reject(new Error(`The host exited early:\n${stderr}`)));
      });
      const request = async (route, body = {}) => {
        const headers = { 'content-type': 'application/json' };
        const response = await fetch(url + route, { method: 'POST', headers, body: JSON.stringify(body) });
        if (!response.ok) throw new Error(`${route}: ${await response.text()}`);
        return response.json();
      };
      let { id } = await request('/session');
      const post = (action, body) => request(`/session/${id}/${action}`, body);
      return {
        post,
        prompt: (text) => post('message', { parts: [{ type: 'text', text }] }),
        compact: () => post('summarize', { providerID: 'mock', modelID: 'mock' }),
        async clear() {
          ({ id } = await request('/session'));
        },
        async close() {
          await request('/instance/dispose');
          // That answers at once. The plugin's last hook removes the session's heartbeat.
          const heartbeats = () =>
            box
              .files('.harnery/live')
              .map((file) => box.read(file))
              .join();
          await expect.poll(heartbeats, { timeout: 120_000 }).not.toContain(id);
          server.kill();
          await server.done;
        },
      };
    },
  };
}
