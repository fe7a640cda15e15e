import { realClaudeCode } from './claude-code.ts';
import { realCodex } from './codex.ts';

export { realClaudeCode, realCodex };

export const REAL_HOSTS = [
  ['Claude Code', realClaudeCode],
  ['Codex', realCodex],
];

/** The briefings in a model request, without what the host put around them. */
export function briefingsIn(request) {
  return request
    .split(/(?=harn: (?:work state|degraded))/)
    .slice(1)
    .map((text) => text.split(/\n(?:user|developer|assistant|message|text)\n/)[0]);
}
