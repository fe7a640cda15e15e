import { ownCommand } from '#base/own-command';
import { byteLength } from '#base/text/clip';
import type { Fitter } from '#base/text/fit';
import { ago } from '#base/text/format';
import { quoteData } from '#base/text/quote';
import type { HostSummary } from '#capsule/summary';
import { gistOf } from '#session/dialogue/gist';
import type { Request } from '#session/work';
import { withShortGaps } from './exchange.ts';
import { type Section, sectionBytes } from './section.ts';

const MAX_BYTES = 5000;
const MIN_BYTES = 400;
const HEADING = /\n(?=#{1,3} |\d{1,2}\. (?:\*\*)?[^\n]{3,60}:(?:\*\*)?[ \t]*\n)/;
/** The dialogue has the user's own words, the checkout has the code, and the next step has since been taken. */
const SECOND_HAND = /^[^\n]*(?:user messages|code sections|technical concepts|next step)/i;
const SECOND_HAND_WEIGHT = 0.25;

/** The host's latest summary, which covers the turns that the dialogue has least room for. */
export function summarySection(summary: HostSummary | undefined, requests: Request[]): Fitter<Section> {
  return (maxBytes) => {
    const room = Math.min(maxBytes, MAX_BYTES);
    const nothing = { value: { text: '', leftOut: [] }, bytes: 0, whole: !summary };
    if (!summary || room < MIN_BYTES) return nothing;
    const { at, capsule_id } = summary;
    const turn = requests.findLast((request) => request.at <= at)?.turn;
    const when = `${ago(at)}${turn ? ` in or after turn ${turn}` : ''}`;
    const heading = `The host's summary (written ${when}, so it may be out of date: later turns and the sections below win). ${ownCommand(`checkpoint show ${capsule_id}`)} has all of it`;
    // The command in it may hold two long paths.
    if (room < 2 * sectionBytes(heading)) return nothing;
    const sections = sectionsOf(summary.text);
    let text = '';
    for (let budget = room - sectionBytes(heading); text === '' || sectionBytes(text) > room; budget *= 0.95)
      text = `${heading}\n${quoteData(withShortGaps(shared(sections, budget)))}`;
    return { value: { text, leftOut: [] }, bytes: sectionBytes(text), whole: maxBytes >= MAX_BYTES };
  };
}

/** Without the summariser's notes to itself, the host's words around it, and listings. */
function sectionsOf(summary: string): string[] {
  const start = summary.search(/<summary>|^Summary:\s*$/m);
  return summary
    .slice(Math.max(0, start))
    .replace(/^<summary>\s*(?:This session[\s\S]*?\nSummary:)?|^Summary:|<\/summary>[\s\S]*/g, '')
    .replace(/\nIf you need specific details from before[\s\S]*/, '')
    .replace(/^[ \t]*```[\s\S]*?```[ \t]*$/gm, '')
    .replace(/^[ \t]+/gm, '')
    .split(HEADING)
    .map((section) => section.trim().replace(/\n\s*\n/g, '\n'))
    .filter(Boolean);
}

/** Each section gets its share of the room, and passes on what it does not need. */
function shared(sections: string[], maxBytes: number): string {
  const weightOf = (section: string): number => (SECOND_HAND.test(section) ? SECOND_HAND_WEIGHT : 1);
  const need = (section: string): number => section.length / weightOf(section);
  let room = maxBytes;
  let weight = sections.reduce((sum, section) => sum + weightOf(section), 0);
  const gists = new Map<string, string>();
  for (const section of sections.toSorted((a, b) => need(a) - need(b))) {
    const share = Math.floor((room * weightOf(section)) / weight);
    const [title = '', ...lines] = section.split('\n');
    const isTitled = lines.length > 0 && title.length < 80;
    const body = gistOf(
      isTitled ? lines.join('\n') : section,
      Math.max(0, share - (isTitled ? byteLength(title) : 0)),
    );
    const gist = body && isTitled ? `${title}\n${body}` : body;
    gists.set(section, gist);
    room -= byteLength(gist);
    weight -= weightOf(section);
  }
  return sections.flatMap((section) => gists.get(section) || []).join('\n');
}
