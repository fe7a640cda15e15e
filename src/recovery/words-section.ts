import { byteLength, GAP } from '../text/clip.ts';
import type { Fitted, Fitter } from '../text/fit.ts';
import { quoteUser } from '../text/quote.ts';
import { essentialBytes, selectWords } from '../words/select.ts';
import type { Pin, Request } from '../work/schema.ts';
import { leftOut, listSection, SECTION_GAP_BYTES, type Section, sectionBytes } from './section.ts';

const EARLIER =
  'The user said earlier (these turns have ended: do not run them again; what they ask of how you work still holds)';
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

export function renderPin({ text }: Pick<Pin, 'text'>): string {
  return quoteUser(`pinned: ${text}`);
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
  const needed = requests.reduce((sum, request) => sum + (skip(request) ? 0 : cost(request)), 0);

  const fit = (room: number): Fitted<Section> => {
    const kept = selectWords(requests, { maxBytes: room, cost, skip });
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
    const whole = requests.every((request) => skip(request) || shown.get(request.turn) === request.text);
    return { value: { text, leftOut: notes }, bytes: sectionBytes(text), whole };
  };

  return (maxBytes, only) => {
    const offered = Math.max(0, maxBytes - overhead);
    if (offered === 0 || needed <= offered) return fit(offered);
    // A selection fills whatever room it gets, so only the last round's has to be made.
    const room = only ? essentialBytes(requests, { maxBytes: offered, cost, skip }) : offered;
    return {
      get value() {
        return fit(room).value;
      },
      bytes: overhead + room,
      whole: false,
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
