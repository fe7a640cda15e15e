import type { Reply } from './adapter.ts';

/** The reply shape that Claude Code and Codex have in common. */
export function contextReply(hookEventName: string, { kind, text }: Reply): string | undefined {
  if (kind !== 'context' || !['SessionStart', 'UserPromptSubmit', 'PostToolUse'].includes(hookEventName)) {
    return undefined;
  }
  return JSON.stringify({ hookSpecificOutput: { hookEventName, additionalContext: text } });
}

export function startSource(source: unknown): 'new' | 'clear' | 'resume' | 'compact' | 'fork' {
  return (['clear', 'resume', 'compact', 'fork'] as const).find((known) => known === source) ?? 'new';
}
