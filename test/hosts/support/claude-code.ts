import path from 'node:path';
import { installHost, jsonLines, startHost } from './host-process.ts';
import { startMockModel } from './mock-model.ts';
import { openTerminal } from './terminal.ts';

const DUMMY_KEY = 'dummy-key-for-the-mock-model';
/** Put this in a subagent's task, to route its requests to the `subagent` queue. */
export const SUBAGENT_MARK = 'TASK-FOR-A-SUBAGENT';

const userTexts = ({ messages }) =>
  messages
    .filter(({ role }) => role === 'user')
    .map(({ content }) =>
      typeof content === 'string' ? content : content.map((block) => block.text ?? '').join('\n'),
    );

const MESSAGES_API = {
  path: /^\/v1\/messages(\?|$)/,
  conversation: (body) => body.messages,
  kindOf(body) {
    // The summary request has no mark but its wording: check this after a host upgrade.
    if (/create a detailed summary/i.test(userTexts(body).at(-1))) return 'compaction';
    if (!body.tools?.length) return 'other';
    return userTexts(body).join().includes(SUBAGENT_MARK) ? 'subagent' : 'turn';
  },
  defaultStep(kind, text) {
    if (kind !== 'compaction') return { text: 'ok' };
    const isSubagent = text.includes(SUBAGENT_MARK) && !text.includes('general-purpose\n');
    return { text: `<summary>Nothing to report. ${isSubagent ? SUBAGENT_MARK : ''}</summary>` };
  },
  events({ text, tool, input, tokens = 1000 }, number, { model }) {
    const usage = { input_tokens: tokens, output_tokens: 10 };
    const [content_block, delta] = tool
      ? [
          { type: 'tool_use', id: `toolu_${number}`, name: tool, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(input) },
        ]
      : [
          { type: 'text', text: '' },
          { type: 'text_delta', text },
        ];
    return [
      {
        type: 'message_start',
        message: { id: `msg_${number}`, type: 'message', role: 'assistant', model, content: [], usage },
      },
      { type: 'content_block_start', index: 0, content_block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: tool ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ];
  },
};

/** The real Claude Code in a scratch repository, against a mock model. */
export async function realClaudeCode(box) {
  installHost(box, 'claude');
  const model = await startMockModel(MESSAGES_API);
  const config = path.join(box.home, '.claude');
  const permissions = { defaultMode: 'acceptEdits', allow: ['Bash', 'Read', 'Edit', 'Write', 'mcp__harn'] };
  box.write(`${config}/settings.json`, JSON.stringify({ permissions }));
  box.write(
    `${config}/.claude.json`,
    JSON.stringify({
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [DUMMY_KEY.slice(-20)] },
      projects: { [box.repo]: { hasTrustDialogAccepted: true } },
    }),
  );
  const env = {
    SHELL: '/bin/bash',
    CLAUDE_CONFIG_DIR: config,
    ANTHROPIC_API_KEY: DUMMY_KEY,
    ANTHROPIC_BASE_URL: model.url,
    CLAUDE_CODE_MAX_RETRIES: '0',
    CLAUDE_CODE_ENABLE_TODO_TOOLS: '1',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_TELEMETRY: '1',
    DISABLE_ERROR_REPORTING: '1',
    DISABLE_AUTOUPDATER: '1',
  };
  const start = (args, cwd) => startHost(box, 'claude', args, { env, cwd });
  const tool = (name, input) => ({ tool: name, input });

  return {
    id: 'claude-code',
    model,
    env,
    tool,
    mcp: (name, input) => tool(`mcp__harn__${name}`, input),
    skillPrefix: '/',
    say: (text) => ({ text }),
    shell: (command) => tool('Bash', { command }),
    create: (file, content) => tool('Write', { file_path: box.path(file), content }),
    checklist: (open, done) => [
      tool('TaskCreate', { subject: done, description: done }),
      tool('TaskCreate', { subject: open, description: open }),
      tool('TaskUpdate', { taskId: '1', status: 'completed' }),
    ],
    /** Reports enough usage with this step for the host to compact by itself. */
    fillingContext: (step) => ({ ...step, tokens: 990_000 }),
    limitReached: {
      status: 429,
      sticky: true,
      body: { type: 'error', error: { type: 'rate_limit_error', message: 'limit' } },
    },

    /** `claude -p PROMPT`. Gives the process, whose `done` has the exit status. */
    startOneShot(prompt, { args = [], cwd } = {}) {
      const started = start(['-p', prompt, ...args], cwd);
      started.child.stdin.end();
      return started;
    },

    /** The terminal interface, ready for a prompt. */
    async openTerminal({ args = [], cwd } = {}) {
      // With a default permission mode set, the host covers its status line with an offer to change it.
      box.write(`${config}/settings.json`, JSON.stringify({ permissions: { allow: permissions.allow } }));
      const terminal = openTerminal(box, ['claude', ...args], { env, cwd });
      await terminal.waitFor(/^❯/m);
      return terminal;
    },

    async open({ cwd } = {}) {
      const stream = ['--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'];
      const host = jsonLines(start(['-p', ...stream], cwd));
      const prompt = (content) => {
        host.send({ type: 'user', message: { role: 'user', content } });
        return host.next((message) => message.type === 'result');
      };
      return {
        prompt,
        compact: (instructions = '') => prompt(`/compact ${instructions}`.trim()),
        clear: () => prompt('/clear'),
        close: host.close,
      };
    },
  };
}
