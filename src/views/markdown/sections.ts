import * as v from 'valibot';
import { errorMessage, HarnError } from '#base/errors';
import { quoteName } from '#base/text/quote';

/** A handoff document's sections, in its order. */
export const HEADINGS = {
  goal: 'Goal',
  state: 'Current State',
  decisions: 'Key Decisions',
  breaking: 'Breaking Changes',
  next: 'Open Questions / Next Steps',
  files: 'Relevant Files',
} as const;

export type SectionName = keyof typeof HEADINGS;
export type Sections = Record<SectionName, string[]>;
export const SECTION_NAMES = Object.keys(HEADINGS) as SectionName[];

const FLAG_NAMES = new Map([
  ['decision', 'decisions'],
  ['file', 'files'],
]);
const EntriesSchema = v.nullable(v.union([v.string(), v.array(v.string())]));
const EXPECTED = `Give one JSON object with any of ${SECTION_NAMES.join(', ')}, each a string or a list of strings. Nothing was saved.`;

export function makeSections(entriesOf: (name: SectionName) => string[]): Sections {
  return Object.fromEntries(SECTION_NAMES.map((name) => [name, entriesOf(name)])) as Sections;
}

/** The sections that a JSON text gives. A key that is absent or null is not given. */
export function parseSections(json: string): Partial<Sections> {
  const given: Partial<Sections> = {};
  for (const [key, value] of Object.entries(parseObject(json))) {
    const lower = key.toLowerCase();
    const name = SECTION_NAMES.find((known) => known === (FLAG_NAMES.get(lower) ?? lower));
    if (!name) throw badInput(`has the unknown key ${quoteName(key)}`);
    if (!v.is(EntriesSchema, value)) throw badInput(`has something other than text in ${quoteName(key)}`);
    if (value !== null) given[name] = [given[name] ?? [], value].flat();
  }
  return given;
}

function parseObject(json: string): object {
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch (error) {
    // The parser's own message quotes the input, cut at a point that redaction would not expect.
    const position = /at position \d+/.exec(errorMessage(error))?.[0];
    throw badInput(`is not valid JSON${position ? ` (${position})` : ''}`);
  }
  if (typeof value !== 'object' || value === null || Array.isArray(value)) throw badInput('is not an object');
  return value;
}

function badInput(problem: string): HarnError {
  return new HarnError('bad_input', `The input on stdin ${problem}. ${EXPECTED}`);
}
