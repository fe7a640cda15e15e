import { clip } from '#base/text/clip';
import { quoteInline } from '#base/text/quote';
import type { Work } from '#session/work';

const MAX_LIST_BYTES = 600;

/** A line or two for the host's summariser. It is appended to the user's own instructions, and defers to them. */
export function summaryRequest({ pins, checklist }: Work): string {
  const list = (label: string, texts: string[]): string[] =>
    texts.length > 0 ? [`${label}: ${clip(texts.map(quoteInline).join(', '), MAX_LIST_BYTES)}.`] : [];
  const open = checklist.filter((item) => item.status !== 'completed');
  const details = [
    ...list(
      'Pinned',
      pins.map((pin) => pin.text),
    ),
    ...list(
      'Open',
      open.map((item) => item.text),
    ),
  ];
  const request =
    "In addition to any instructions above, keep the user's pinned rules word for word, and all work that is still open.";
  return [request, details.join(' ')].filter(Boolean).join('\n');
}
