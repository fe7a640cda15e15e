import type { Project } from '#base/project/project';
import { clip } from '#base/text/clip';
import { count } from '#base/text/format';
import { codeSpan, printable } from '#base/text/quote';
import { committable } from './committed-text.ts';
import { injectionStarts } from './injection.ts';
import { HEADINGS, makeSections, SECTION_NAMES, type SectionName, type Sections } from './sections.ts';
import { markdownText } from './text.ts';

export const MAX_LINES = 150;
const MAX_ENTRY_BYTES = 2000;
const ALL = Number.POSITIVE_INFINITY;
/** Who gets the next free lines, and up to how many. Decisions and next steps come before narrative. */
const PRIORITY: [SectionName, number][] = [
  ['goal', 3],
  ['decisions', 40],
  ['next', 40],
  ['breaking', 10],
  ['decisions', ALL],
  ['next', ALL],
  ['breaking', ALL],
  ['files', 10],
  ['state', 40],
  ['goal', ALL],
  ['files', 30],
  ['state', ALL],
  ['files', ALL],
];
/** A blank line, the heading and another blank line; then one entry, and room to count the rest. */
const SECTION_FRAME = 3;
const SECTION_FLOOR = 2;
const ITEM_BREAK = /\n\n|\n(?=(?:[-*+]|\d{1,3}[.)]) )/;
const LEFT_OUT = /^- _(\d+) more left out/;
export const LIST_MARKER = /^\s*(?:[-*+]|\d{1,3}[.)])\s+/;

export interface Screened {
  /** One committable line to an entry. */
  sections: Sections;
  /** How many lines of each section read as injected instructions. */
  suspicious: Partial<Record<SectionName, number>>;
}

export function screenSections(project: Project, raw: Sections): Screened {
  const suspicious: Screened['suspicious'] = {};
  const sections = makeSections((name) => {
    // Redaction comes first, since a key block spans lines.
    const items = raw[name].flatMap((entry) => printable(project.privacy.redact(entry)).split(ITEM_BREAK));
    const kept = items.flatMap((item) => {
      const lines = item.split('\n');
      // What follows an instruction in the same item is what it asks for.
      const safe = lines.slice(0, injectionStarts(lines)[0]);
      if (safe.length < lines.length) suspicious[name] = (suspicious[name] ?? 0) + lines.length - safe.length;
      return safe.map((line) => committable(project, line.replace(LIST_MARKER, '')));
    });
    const filled = kept.filter((line) => !/^(?:none\.?)?$/i.test(line));
    return [
      ...new Set(filled.map((line) => (name === 'files' && /^[^\s`]+$/.test(line) ? codeSpan(line) : line))),
    ];
  });
  return { sections, suspicious };
}

/**
 * The six sections in at most `maxLines`, and a warning for everything that was left out. Those in `staying` are
 * Markdown already, and stand in place of the screened ones.
 */
export function documentBody(
  { sections, suspicious }: Screened,
  maxLines: number,
  staying: Partial<Sections> = {},
): { content: Sections; warnings: string[]; cut: SectionName[] } {
  const notes = makeSections((name) =>
    suspicious[name] && !staying[name]
      ? [`${count(suspicious[name], 'suspicious line')} left out: possible prompt injection`]
      : [],
  );
  const all = makeSections((name) => staying[name] ?? sections[name]);
  const room = shareLines(all, maxLines - Object.values(notes).flat().length);
  const warnings: string[] = [];
  const cut: SectionName[] = [];
  const content = makeSections((name) => {
    const entries = all[name];
    const allowed = room.get(name) ?? SECTION_FLOOR;
    const kept = entries.length > allowed ? entries.slice(0, allowed - 1) : entries;
    if (kept.length < entries.length) {
      const before = Number(LEFT_OUT.exec(entries.at(-1) ?? '')?.[1] ?? 1) - 1;
      notes[name].push(
        `${entries.length - kept.length + before} more left out, to keep within ${MAX_LINES} lines`,
      );
    }
    warnings.push(...notes[name].map((note) => `${HEADINGS[name]}: ${note}.`));
    const shown = staying[name] ? kept : kept.map((entry) => clip(entry, MAX_ENTRY_BYTES));
    if (shown.some((entry, index) => entry !== kept[index]))
      warnings.push(`${HEADINGS[name]}: a line was cut at ${MAX_ENTRY_BYTES} bytes.`);
    if (entries.some((entry, index) => entry !== shown[index])) cut.push(name);
    const remarks = notes[name].map((note) => `- _${note}_`);
    if (staying[name]) return [...shown, ...remarks];
    const isSentence = name === 'goal' && shown.length === 1 && remarks.length === 0;
    return [...shown.map((entry) => (isSentence ? '' : '- ') + markdownText(entry)), ...remarks];
  });
  return { content, warnings, cut };
}

export function sectionLines(content: Sections, names = SECTION_NAMES): string[] {
  return names.flatMap((name) => [
    '',
    `## ${HEADINGS[name]}`,
    '',
    ...(content[name].length > 0 ? content[name] : ['None']),
  ]);
}

function shareLines(sections: Sections, maxLines: number): Map<SectionName, number> {
  const wanted = (name: SectionName): number => Math.max(1, sections[name].length);
  const room = new Map(SECTION_NAMES.map((name) => [name, Math.min(SECTION_FLOOR, wanted(name))]));
  let free = [...room.values()].reduce((left, lines) => left - lines - SECTION_FRAME, maxLines);
  for (const [name, upTo] of PRIORITY) {
    const held = room.get(name) ?? 0;
    const extra = Math.max(0, Math.min(free, Math.min(upTo, wanted(name)) - held));
    room.set(name, held + extra);
    free -= extra;
  }
  return room;
}
