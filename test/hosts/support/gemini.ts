import path from 'node:path';
import { SUBAGENT_MARK } from './claude-code.ts';
import { installHost, oneShot, processPerPrompt } from './host-process.ts';
import { startMockModel } from './mock-model.ts';
import { openTerminal } from './terminal.ts';

const GEMINI_API = {
  path: /:(streamG|g)enerateContent/,
  conversation: (body) => body.contents,
  kindOf({ tools, systemInstruction, contents }) {
    if (!tools?.[0]?.functionDeclarations?.length)
      return JSON.stringify(systemInstruction ?? '').includes('state_snapshot') ? 'compaction' : 'other';
    return JSON.stringify(contents[0]).includes(SUBAGENT_MARK) ? 'subagent' : 'turn';
  },
  defaultStep: (kind) => ({
    text: { compaction: '<state_snapshot>Nothing to report.</state_snapshot>', other: '{}' }[kind] ?? 'ok',
  }),
  events({ text, tool, input, tokens = 1000 }) {
    const parts = [text && { text }, tool && { functionCall: { name: tool, args: input } }].filter(Boolean);
    const usageMetadata = {
      promptTokenCount: tokens,
      candidatesTokenCount: 10,
      totalTokenCount: tokens + 10,
    };
    return [{ candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }], usageMetadata }];
  },
  isStreamed: (url) => url.includes(':stream'),
};

/** The real Gemini CLI in a scratch repository, against a mock model. */
export async function realGemini(box) {
  installHost(box, 'gemini');
  const model = await startMockModel(GEMINI_API);
  box.write(
    path.join(box.home, '.gemini/settings.json'),
    JSON.stringify({
      security: { auth: { selectedType: 'gemini-api-key' } },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      tools: { useRipgrep: false },
      // Newer models have no to-do tool.
      model: { name: 'gemini-2.5-pro' },
    }),
  );
  const env = {
    SHELL: '/bin/bash',
    GEMINI_API_KEY: 'dummy',
    GOOGLE_GEMINI_BASE_URL: model.url,
    GEMINI_CLI_TRUST_WORKSPACE: 'true',
    // Otherwise it starts a second time, for a larger heap.
    GEMINI_CLI_NO_RELAUNCH: 'true',
  };
  const tool = (name, input) => ({ tool: name, input });
  const startOneShot = (prompt, { args = [], cwd } = {}) =>
    oneShot(box, 'gemini', ['--yolo', ...args, '-p', prompt], { env, cwd });
  const violations = [{ quotaId: 'GenerateRequestsPerDayPerProjectPerModel' }];

  return {
    id: 'gemini',
    model,
    env,
    tool,
    mcp: (name, input) => tool(`mcp_harn_${name}`, input),
    skillPrefix: '/',
    say: (text) => ({ text }),
    shell: (command) => tool('run_shell_command', { command }),
    create: (file_path, content) => tool('write_file', { file_path, content }),
    checklist: (open, done) => [
      tool('write_todos', {
        todos: [
          { description: done, status: 'completed' },
          { description: open, status: 'pending' },
        ],
      }),
    ],
    /** It compresses at half of its window, but never within a session's first prompt. */
    fillingContext: (step) => ({ ...step, tokens: 600_000 }),
    limitReached: {
      status: 429,
      sticky: true,
      body: {
        error: {
          code: 429,
          status: 'RESOURCE_EXHAUSTED',
          message: 'You exceeded your current quota.',
          details: [{ '@type': 'type.googleapis.com/google.rpc.QuotaFailure', violations }],
        },
      },
    },
    startOneShot,
    open: processPerPrompt(startOneShot, ['--resume', 'latest']),

    async openTerminal({ args = ['--yolo'], cwd } = {}) {
      const terminal = openTerminal(box, ['gemini', ...args], { env, cwd });
      await terminal.waitFor('Type your message');
      return terminal;
    },
  };
}
