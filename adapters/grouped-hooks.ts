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

/** Only at the two ends of a turn: at other events the text would reach a model, or nobody. */
export function userNotice(eventName: string, text: string): string | undefined {
  return ['UserPromptSubmit', 'Stop'].includes(eventName)
    ? JSON.stringify({ systemMessage: text })
    : undefined;
}
