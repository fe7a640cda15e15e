import { HEADINGS, SECTION_NAMES, type Sections } from '#views/markdown/sections';

/** A document below its front matter, as lines of Markdown. */
export interface Body {
  /** What a person wrote above the first of the six sections. */
  before: string[];
  /** The sections that the document has, without their headings. */
  sections: Partial<Sections>;
  /** A person's own sections, with their headings. */
  after: string[];
}

const HEADING = /^ {0,3}(#{1,6})[ \t]+(.*)/;
const FENCE = /^ {0,3}(`{3,}(?!.*`)|~{3,})/;

/** Every line that is not blank lands in one part, however the document was edited. */
export function parseBody(text: string): Body {
  const body: Body = { before: [], sections: {}, after: [] };
  const lines = text.split('\n');
  let part = body.before;
  let level = 0;
  let fenceEnd = -1;
  for (const [index, line] of lines.entries()) {
    const fence = index > fenceEnd && FENCE.exec(line)?.[1];
    // A fence that never closes hides no heading.
    if (fence) fenceEnd = lines.findIndex((other, at) => at > index && other.trim().startsWith(fence));
    const [, marks = '', title = ''] = (index > fenceEnd && HEADING.exec(line)) || [];
    const isNested = level > 0 && marks.length > Math.max(level, 2);
    const name = SECTION_NAMES.find((each) => letters(HEADINGS[each]) === letters(title));
    if (name && !isNested && !body.sections[name]) {
      level = marks.length;
      part = [];
      body.sections[name] = part;
      continue;
    }
    if (marks && marks.length <= level) part = body.after;
    part.push(line);
  }
  for (const each of [body.before, body.after, ...Object.values(body.sections)]) {
    each.splice(each.findLastIndex((line) => line.trim()) + 1);
    each.splice(
      0,
      each.findIndex((line) => line.trim()),
    );
  }
  return body;
}

function letters(title: string): string {
  return title.toLowerCase().replace(/\P{L}/gu, '');
}
