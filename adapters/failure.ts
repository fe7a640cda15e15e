import type { EventDetail } from './events.ts';

const CAUSES: readonly (readonly [RegExp, string])[] = [
  [/ran out of room|context.?(?:window|length|overflow)|prompt is too long/i, 'context_window'],
  [/usage.limit|quota/i, 'usage_limit'],
  [/rate.limit|too many requests|\b429\b/i, 'rate_limit'],
  [/high demand|overloaded|\b5\d\d\b/i, 'server_error'],
];

/** A failed request that the host reports only in prose. One in unknown words still counts as the model being away. */
export function failureFrom(message: string): Extract<EventDetail, { type: 'failure' }> {
  const cause = CAUSES.find(([pattern]) => pattern.test(message))?.[1] ?? 'request_failed';
  const resets =
    cause === 'usage_limit' ? /try again (?:at |(?=in ))(.{1,60})/i.exec(message)?.[1] : undefined;
  return { type: 'failure', cause, modelUnavailable: cause !== 'context_window', resets };
}
