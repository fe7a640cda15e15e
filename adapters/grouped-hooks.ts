import type { Reply, WiredEvent } from './adapter.ts';

/** The settings and reply shapes that Claude Code and Codex have in common. */
export function groupedEntry({ matcher }: WiredEvent, command: string, timeout: number): object {
  return { ...(matcher && { matcher }), hooks: [{ type: 'command', command, timeout }] };
}

export function contextReply(hookEventName: string, { kind, text }: Reply): string | undefined {
  if (kind !== 'context' || !['SessionStart', 'UserPromptSubmit', 'PostToolUse'].includes(hookEventName)) {
    return undefined;
  }
  return JSON.stringify({ hookSpecificOutput: { hookEventName, additionalContext: text } });
}

export function startSource(source: unknown): 'new' | 'clear' | 'resume' | 'compact' | 'fork' {
  return (['clear', 'resume', 'compact', 'fork'] as const).find((known) => known === source) ?? 'new';
}
