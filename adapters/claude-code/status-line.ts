import type { StatusUpdate, UsageSample } from '../events.ts';
import { amount, type Fields, fields, identifier, text } from '../payload.ts';
import { totalTokens } from './transcript.ts';

const LIMIT_PERIODS = { five_hour: '5h', seven_day: '7d' };

export function parseStatus(payload: Fields): StatusUpdate | undefined {
  const sessionId = identifier(payload.session_id);
  if (!sessionId) return undefined;
  const workspace = fields(payload.workspace);
  return {
    sessionId,
    cwd: text(payload.cwd) ?? text(workspace.current_dir),
    projectDirectory: text(workspace.project_dir),
    model: identifier(fields(payload.model).id),
    usage: parseUsage(fields(payload.context_window)),
    limits: Object.entries(LIMIT_PERIODS).flatMap(([key, period]) => {
      const usedPercent = amount(fields(fields(payload.rate_limits)[key]).used_percentage);
      return usedPercent === undefined ? [] : { period, usedPercent };
    }),
  };
}

/** The host's percentage is of the window that it compacts at, which can be far smaller than the one it reports. */
function parseUsage(context: Fields): UsageSample | undefined {
  const usedTokens = totalTokens(context.current_usage) || undefined;
  const usedPercent = amount(context.used_percentage);
  // Before the first reply there is nothing to count.
  if (!usedTokens && !usedPercent) return undefined;
  const windowTokens = amount(context.context_window_size) || undefined;
  return { usedTokens, windowTokens, usedPercent, source: 'statusline' };
}
