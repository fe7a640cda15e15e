import { SUBAGENT_MARK } from './claude-code.ts';

const textOf = ({ content }) =>
  Array.isArray(content) ? content.map(({ text }) => text).join('\n') : (content ?? '');

/** The API that Copilot CLI and OpenCode speak. A summary request has no mark but its wording: check that after an upgrade. */
export const chatCompletions = (summaryRequest) => ({
  path: /\/chat\/completions$/,
  conversation: (body) => body.messages,
  kindOf({ messages, tools }) {
    if (summaryRequest.test(textOf(messages.at(-1)))) return 'compaction';
    if (!tools?.length) return 'other';
    const isSubagent = messages.some((each) => each.role === 'user' && textOf(each).includes(SUBAGENT_MARK));
    return isSubagent ? 'subagent' : 'turn';
  },
  defaultStep: (kind) => ({ text: kind === 'compaction' ? 'Nothing to report.' : 'ok' }),
  events({ text, tool, input, tokens = 1000 }, number, { model, stream }) {
    const head = { id: `chat_${number}`, created: 1, model };
    const call = {
      index: 0,
      id: `call_${number}`,
      type: 'function',
      function: { name: tool, arguments: JSON.stringify(input) },
    };
    const message = { role: 'assistant', content: text ?? null, ...(tool && { tool_calls: [call] }) };
    const choice = {
      index: 0,
      [stream ? 'delta' : 'message']: message,
      finish_reason: tool ? 'tool_calls' : 'stop',
    };
    const usage = { prompt_tokens: tokens, completion_tokens: 10, total_tokens: tokens + 10 };
    return [{ ...head, choices: [choice], usage }];
  },
  isStreamed: (_url, body) => body.stream,
  lastLine: 'data: [DONE]\n\n',
});

/** Both hosts try five more times, as soon as the headers allow. */
export const QUOTA_EXCEEDED = {
  status: 429,
  sticky: true,
  headers: { 'retry-after': '0', 'retry-after-ms': '1' },
  body: {
    error: {
      type: 'insufficient_quota',
      code: 'insufficient_quota',
      message: 'You exceeded your current quota.',
    },
  },
};
