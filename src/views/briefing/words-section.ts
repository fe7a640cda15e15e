import { byteLength, GAP } from '#base/text/clip';
import type { Fitter } from '#base/text/fit';
import { quoteUser } from '#base/text/quote';
import { selectWords, wordsFitter } from '#session/dialogue/select';
import type { Pin, Request } from '#session/work';
import { renderPin } from '#tasks/pins';
import { leftOut, listSection, SECTION_GAP_BYTES, type Section, sectionBytes } from './section.ts';

const EARLIER =
  'The user said earlier (unless marked, these turns have ended: do not redo them; their rules still hold)';
const LATEST: Record<Request['status'], string> = {
  open: 'Current request (still being worked on)',
  handed_over: 'Current request (the previous session left it unfinished)',
  interrupted: 'Latest recorded request (a later one followed it)',
  ended: 'Latest request (its turn has ended: do not run it again unless asked)',
};
const TURN_NOTE: Record<Request['status'], string> = {
  open: '',
  ended: '',
  interrupted: ' (no reply recorded)',
  handed_over: ' (left unfinished by the previous session)',
};
const REMINDER_BYTES = 400;

export function pinsSection(pins: Pin[]): Fitter<Section> {
  return listSection({ heading: 'Pinned (these always hold)', items: pins, render: renderPin, noun: 'pin' });
}

/** Prompts from `retainedFrom` on are still in the host's context, so only the first and latest are recalled, briefly. */
export function wordsSection(
  all: Request[],
  alreadyOmitted: number,
  retainedFrom: number | undefined,
): Fitter<Section> {
  const isRetained = ({ host_offset }: Request): boolean =>
    retainedFrom !== undefined && host_offset !== undefined && host_offset >= retainedFrom;
  const latestTurn = all.at(-1)?.turn;
  const skip = (request: Request): boolean =>
    isRetained(request) && request.turn !== all[0]?.turn && request.turn !== latestTurn;
  const requests = all.map((request) =>
    isRetained(request) && !skip(request)
      ? (selectWords([request], { maxBytes: REMINDER_BYTES, cost: ({ text }) => byteLength(text) })[0] ??
        request)
      : request,
  );
  const render = ({ turn, status, text }: Request): string =>
    quoteUser(turn === latestTurn ? text : `turn ${turn}${TURN_NOTE[status]}: ${withShortGaps(text)}`);
  const latestHeading = LATEST[all.at(-1)?.status ?? 'open'];
  const overhead =
    sectionBytes(latestHeading) + (all.length > 1 ? SECTION_GAP_BYTES + byteLength(EARLIER) : 0);
  const owed = requests.filter((request) => !isRetained(request));

  const cost = (request: Request): number => byteLength(render(request)) + 1;
  const fit = wordsFitter(requests, { cost, skip });

  const section = (kept: Request[]): Section => {
    const block = (heading: string, quoted: Request[]): string[] =>
      quoted.length > 0 ? [[heading, ...quoted.map(render)].join('\n')] : [];
    const text = [
      ...block(
        EARLIER,
        kept.filter(({ turn }) => turn !== latestTurn),
      ),
      ...block(
        latestHeading,
        kept.filter(({ turn }) => turn === latestTurn),
      ),
    ].join('\n\n');
    const shown = new Map(kept.map((request) => [request.turn, request.text]));
    const dropped = owed.filter(({ turn }) => !shown.has(turn)).length;
    const shortened = owed.filter(({ turn, text }) => shown.has(turn) && shown.get(turn) !== text).length;
    const notes = [
      ...leftOut(dropped + alreadyOmitted, 'older request'),
      ...leftOut(shortened, 'request').map((n) => `parts of ${n}`),
    ];
    return { text, leftOut: notes };
  };

  return (maxBytes, only) => {
    const fitted = fit(Math.max(0, maxBytes - overhead), only);
    return {
      get value() {
        return section(fitted.value);
      },
      bytes: fitted.bytes > 0 ? overhead + fitted.bytes : 0,
      whole: fitted.whole,
    };
  };
}

/** Nearly every earlier turn is an excerpt, and their gaps would take the room of a rule or two. */
function withShortGaps(text: string): string {
  return text.replaceAll(
    GAP,
    (_, at: number) => `${at > 0 ? ' ' : ''}…${at + GAP.length < text.length ? ' ' : ''}`,
  );
}
