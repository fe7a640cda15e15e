import { realClaudeCode } from './claude-code.ts';
import { realCodex } from './codex.ts';

import { realCopilot } from './copilot.ts';
import { realGemini } from './gemini.ts';
import { realOpenCode } from './opencode.ts';

export { realClaudeCode, realCodex, realCopilot, realGemini, realOpenCode };

export const REAL_HOSTS = [
  ['Claude Code', realClaudeCode],
  ['Codex', realCodex],
];

export const OTHER_HOSTS = [
  ['Gemini CLI', realGemini],
  ['Copilot CLI', realCopilot],
  ['OpenCode', realOpenCode],
];

/** The briefings in a model request, without what the host put around them. */
export function briefingsIn(request) {
  return request
    .split(/(?=harn: (?:work state|degraded))/)
    .slice(1)
    .map((text) => text.split(/\n(?:user|developer|assistant|model|message|text)\n/)[0]);
}
