import { byteLength, GAP } from '#base/text/clip';
import type { Fitter } from '#base/text/fit';
import { selectWords, wordsFitter } from '#session/dialogue/select';
import type { Pin, Request } from '#session/work';
import { renderPin } from '#tasks/pins';
import { renderExchange, turnName } from './exchange.ts';
import { leftOut, listSection, SECTION_GAP_BYTES, type Section, sectionBytes } from './section.ts';

const EARLIER =
  "Earlier, oldest first (unless marked, these turns have ended: do not redo them; the user's rules and decisions hold until a later line changes them)";
const LATEST: Record<Request['status'], string> = {
  open: 'Current request (still being worked on)',
  handed_over: 'Current request (the previous session left it unfinished)',
  interrupted: 'Latest recorded request (a later one followed it)',
  ended: 'Latest request (its turn has ended: do not run it again unless asked)',
};
const STOPPED = 'Latest request (the user interrupted it: do not go on with it unless asked)';
const REMINDER_BYTES = 400;
const BARE_COMMAND = /^[/$][\w:-]+$/;

export function pinsSection(pins: Pin[]): Fitter<Section> {
  return listSection({ heading: 'Pinned (these always hold)', items: pins, render: renderPin, noun: 'pin' });
}

/** Prompts from `retainedFrom` on are still in the host's context, so they are recalled only briefly, for their replies. */
export function wordsSection(
  recorded: Request[],
  alreadyOmitted: number,
  retainedFrom: number | undefined,
): Fitter<Section> {
  const all = withoutRepeats(recorded);
  const isRetained = ({ host_offset }: Request): boolean =>
    retainedFrom !== undefined && host_offset !== undefined && host_offset >= retainedFrom;
  const latest = all.at(-1);
  const isLatest = ({ turn }: Request): boolean => turn === latest?.turn;
  const skip = (request: Request): boolean =>
    isRetained(request) && request.turn !== all[0]?.turn && !isLatest(request);
  const requests = all.map((request) =>
    isRetained(request) && !skip(request) ? asReminder(request) : request,
  );
  const render = (request: Request): string =>
    renderExchange(request, isLatest(request) ? '' : turnName(request));
  const latestHeading = headingOf(latest);
  const overhead =
    sectionBytes(latestHeading) + (all.length > 1 ? SECTION_GAP_BYTES + byteLength(EARLIER) : 0);
  const fit = wordsFitter(requests, { cost: (request) => byteLength(render(request)) + 1, skip });

  const section = (chosen: Request[]): Section => {
    const kept = withoutEchoes(chosen);
    const block = (heading: string, quoted: Request[]): string[] =>
      quoted.length > 0 ? [[heading, ...quoted.map(render)].join('\n')] : [];
    const earlier = kept.filter((request) => !isLatest(request));
    const text = [...block(EARLIER, earlier), ...block(latestHeading, kept.filter(isLatest))].join('\n\n');
    const shown = new Map(kept.map((request) => [request.turn, request.text]));
    const owed = requests.filter((request) => !isRetained(request) && request.text !== '');
    const dropped = owed.filter(({ turn }) => !shown.has(turn)).length;
    const isCut = text.includes('…') && chosen.some((request) => !requests.includes(request));
    return {
      text,
      leftOut: [
        ...leftOut(dropped + alreadyOmitted, 'older request'),
        ...(isCut ? ['text at each "…"'] : []),
      ],
    };
  };

  return (maxBytes) => {
    const fitted = fit(Math.max(0, maxBytes - overhead));
    return {
      get value() {
        return section(fitted.value);
      },
      bytes: fitted.bytes > 0 ? overhead + fitted.bytes : 0,
      whole: fitted.whole,
    };
  };
}

function headingOf(latest: Request | undefined): string {
  if (latest?.stopped) return STOPPED;
  const isWordless = latest?.text === '' && !latest.steps?.some(({ kind, said }) => said || kind === 'paste');
  return isWordless
    ? `From turn ${latest.turn}, whose prompt is not recorded`
    : LATEST[latest?.status ?? 'open'];
}

function asReminder(request: Request): Request {
  const prompt = { ...request, asked: undefined, steps: undefined };
  const [short] = selectWords([prompt], { maxBytes: REMINDER_BYTES, cost: ({ text }) => byteLength(text) });
  return short ? { ...request, text: short.text } : request;
}

/** A prompt that is typed again and again is quoted the last time only, and so is one that got no reply before. */
function withoutRepeats(requests: Request[]): Request[] {
  const turnsOf = new Map<string, number[]>();
  for (const { text, turn } of requests) {
    if (!turnsOf.get(text.trim())?.push(turn)) turnsOf.set(text.trim(), [turn]);
  }
  return requests.flatMap((request) => {
    const text = request.text.trim();
    const turns = turnsOf.get(text) ?? [];
    if (text === '' || request.asked || turns.at(-1) === request.turn) return request;
    if (turns.length === 2 && request.steps && !BARE_COMMAND.test(text)) return request;
    const steps = request.steps?.filter(({ said }) => said) ?? [];
    return steps.length > 0 ? { ...request, text: '', steps } : [];
  });
}

/** What a prompt answers joins the reply that it is from, if that is shown just before it. */
function withoutEchoes(requests: Request[]): Request[] {
  const shown = requests.map((request) => ({ ...request }));
  for (const [at, request] of shown.entries()) {
    const previous = shown[at - 1];
    const reply = previous?.steps?.at(-1);
    if (!request.asked || !previous?.steps || reply?.kind !== 'reply') continue;
    const data = reply.data ?? '';
    const missing = request.asked.split(GAP).filter((piece) => !data.includes(piece));
    if (missing.length > 0 && previous.turn !== request.turn - 1) continue;
    const start = missing.length > 0 && data.endsWith(GAP) ? data.slice(0, -GAP.length) : data;
    previous.steps = previous.steps.with(-1, { ...reply, data: [start, ...missing].join(GAP) });
    request.asked = undefined;
  }
  return shown;
}
