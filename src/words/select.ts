import type { Request } from '../journal/work.ts';
import { byteLength, clipMiddle, GAP } from '../text/clip.ts';

export interface Selection {
  maxBytes: number;
  /** What a request costs where it is going, with its text as given. Grows with the text. */
  cost(request: Request): number;
  /** Requests that need no quoting here. They are quoted only to reverse something that is. */
  skip?(request: Request): boolean;
}

/**
 * The user's words that fit in `maxBytes`: requests in their order, verbatim but for `GAP` where sentences
 * were left out. The first request, the latest and any that was handed over are served first.
 */
export function selectWords(requests: Request[], { maxBytes, cost, skip }: Selection): Request[] {
  const wanted = requests.filter((request) => !skip?.(request));
  if (wanted.reduce((sum, request) => sum + cost(request), 0) <= maxBytes) return wanted;
  const ranked = new Set([...wanted.slice(-1), ...wanted.slice(0, 1), ...wanted.toReversed()]);
  const kept = new Map<Request, Request>();
  let room = maxBytes;
  for (const request of ranked) {
    let shortened = request;
    const limit = Math.min(room, maxBytes / 3);
    while (cost(shortened) > limit && shortened.text.length > 2 * GAP.length) {
      shortened = {
        ...request,
        text: clipMiddle(request.text, Math.floor(byteLength(shortened.text) * 0.7)),
      };
    }
    if (cost(shortened) > room) break;
    room -= cost(shortened);
    kept.set(request, shortened);
  }
  return requests.flatMap((request) => kept.get(request) ?? []);
}
