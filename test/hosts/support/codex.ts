import path from 'node:path';
import { installHost, jsonLines, startHost } from './host-process.ts';
import { startMockModel } from './mock-model.ts';
import { openTerminal } from './terminal.ts';

const COMPACT_AT_TOKENS = 50_000;

const RESPONSES_API = {
  path: /\/responses/,
  conversation: (body) => body.input,
  kindOf(body, headers) {
    const name = 'x-codex-turn-metadata';
    const metadata = JSON.parse(body.client_metadata?.[name] ?? headers[name] ?? '{}');
    // The terminal asks for a title, and calls that a turn too.
    if (metadata.thread_source === 'thread_title') return 'other';
    if (metadata.request_kind === 'turn' && metadata.thread_source === 'subagent') return 'subagent';
    return metadata.request_kind ?? 'other';
  },
  defaultStep: (kind) => ({ text: kind === 'compaction' ? 'Nothing to report.' : 'ok' }),
  events({ text, script, item, tokens = 1000 }, number) {
    const id = `resp_${number}`;
    const message = {
      type: 'message',
      role: 'assistant',
      id: `msg_${number}`,
      content: [{ type: 'output_text', text }],
    };
    const call = {
      type: 'custom_tool_call',
      name: 'exec',
      input: script,
      ...item,
      call_id: `call_${number}`,
    };
    const usage = { input_tokens: tokens - 10, output_tokens: 10, total_tokens: tokens };
    return [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item: text === undefined ? call : message },
      { type: 'response.completed', response: { id, usage } },
    ];
  },
};

/** The real Codex in a scratch repository, against a mock model. Its hooks are approved in the scratch HOME only. */
export async function realCodex(box, { plugins = false } = {}) {
  installHost(box, 'codex');
  const model = await startMockModel(RESPONSES_API);
  const env = { CODEX_HOME: path.join(box.home, '.codex'), MOCK_KEY: 'dummy' };
  box.write(
    path.join(env.CODEX_HOME, 'config.toml'),
    `model_provider = "mock"
model_auto_compact_token_limit = ${COMPACT_AT_TOKENS}
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = { apps = false, plugins = ${plugins}, remote_plugin = false, daemon_updates = false }
tools.update_plan.enabled = true
sandbox_workspace_write.exclude_slash_tmp = true

[model_providers.mock]
name = "mock"
base_url = "${model.url}/v1"
wire_api = "responses"
env_key = "MOCK_KEY"
request_max_retries = 0
stream_max_retries = 0

[projects.${JSON.stringify(box.repo)}]
trust_level = "trusted"
`,
  );
  const start = (args, cwd) => startHost(box, 'codex', args, { env, cwd });
  // The default model calls tools from a script.
  const tool = (name, input) => ({ script: `text(await tools.${name}(${JSON.stringify(input)}))` });

  return {
    id: 'codex',
    model,
    env,
    tool,
    mcp: (name, input) => tool(`mcp__harn__${name}`, input),
    skillPrefix: '$',
    say: (text) => ({ text }),
    shell: (cmd) => tool('exec_command', { cmd }),
    create: (file, content) =>
      tool('apply_patch', `*** Begin Patch\n*** Add File: ${box.path(file)}\n+${content}\n*** End Patch`),
    checklist: (open, done) => [
      tool('update_plan', {
        plan: [
          { step: done, status: 'completed' },
          { step: open, status: 'pending' },
        ],
      }),
    ],
    fillingContext: (step) => ({ ...step, tokens: COMPACT_AT_TOKENS + 10_000 }),
    limitReached: {
      status: 429,
      sticky: true,
      body: { error: { type: 'usage_limit_reached', message: 'limit', plan_type: 'plus' } },
    },

    /** `codex exec PROMPT`, with the flag that its makers give for running hooks unattended. */
    startOneShot(prompt, { args = [], cwd } = {}) {
      const started = start(['exec', '--dangerously-bypass-hook-trust', ...args, prompt], cwd);
      started.child.stdin.end();
      return started;
    },

    /** The terminal interface, ready for a prompt. */
    async openTerminal({ args = [], cwd } = {}) {
      const flags = ['--no-daemon', '--no-alt-screen', '--dangerously-bypass-hook-trust'];
      const terminal = openTerminal(box, ['codex', ...flags, ...args], { env, cwd });
      await terminal.waitFor(/^› /m);
      return terminal;
    },

    async open({ cwd = '.', approveHooks = true } = {}) {
      const host = jsonLines(start(['app-server'], cwd));
      let lastId = 0;
      const call = async (method, params) => {
        const id = ++lastId;
        host.send({ id, method, params });
        const { result, error } = await host.next((message) => message.id === id && !message.method);
        if (error) throw new Error(`${method}: ${error.message}`);
        return result;
      };
      await call('initialize', {
        clientInfo: { name: 'harn-tests', version: '0' },
        capabilities: { experimentalApi: true },
      });
      host.send({ method: 'initialized' });
      const listHooks = async () => (await call('hooks/list', { cwds: [box.path(cwd)] })).data[0];
      if (approveHooks) {
        const value = Object.fromEntries(
          (await listHooks()).hooks.map((hook) => [hook.key, { trusted_hash: hook.currentHash }]),
        );
        await call('config/batchWrite', {
          edits: [{ keyPath: 'hooks.state', mergeStrategy: 'upsert', value }],
          reloadUserConfig: true,
        });
      }
      const startThread = async (params) =>
        (await call('thread/start', { cwd: box.path(cwd), ...params })).thread.id;
      let threadId = await startThread();
      const turn = (method, params) =>
        Promise.all([
          host.next((message) => message.method === 'turn/completed' && message.params.threadId === threadId),
          call(method, { threadId, ...params }),
        ]);
      return {
        listHooks,
        prompt: (text) => turn('turn/start', { input: [{ type: 'text', text }] }),
        compact: () => turn('thread/compact/start'),
        /** What the terminal interface does for /clear. The old thread's SessionEnd comes much later. */
        async clear() {
          await call('thread/unsubscribe', { threadId });
          threadId = await startThread({ sessionStartSource: 'clear' });
        },
        close: host.close,
      };
    },
  };
}
