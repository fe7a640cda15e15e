import { ago, withCommas } from '#base/text/format';
import type { Usage } from '#session/work';

export function describeUsage(usage: Usage | null | undefined): string {
  if (!usage) return 'not reported';
  const [used, window] = [usage.used_tokens, usage.window_tokens].map((tokens) =>
    tokens === undefined ? undefined : withCommas(tokens),
  );
  if (used === undefined && usage.used_percent === undefined)
    return `not reported${window ? ` (window: ${window} tokens)` : ''}`;
  const tokens = used && `${used} tokens${window ? ` of ${window}` : ''}`;
  const share = usage.used_percent === undefined ? undefined : `${usage.used_percent}%`;
  return [share, tokens, ago(usage.observed_at)].filter(Boolean).join(', ');
}
