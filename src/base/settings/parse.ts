import { closest, distance } from 'fastest-levenshtein';
import { RE2JS } from 're2js';
import * as v from 'valibot';
import { type Document, isMap, isScalar, isSeq, LineCounter, parseDocument, Scalar, visit } from 'yaml';
import { errorMessage } from '../errors.ts';
import { pathPatternProblem } from '../privacy/path-patterns.ts';
import { settingsSchema } from './schema.ts';
import { defaultSettings } from './settings.ts';

export type Mapping = Record<string, unknown>;

export interface ParsedSettings {
  /** What the file sets, without defaults. With a problem, as much as could be read. */
  values: Mapping;
  problem?: string;
  /** Absent if the file could not be read as text. */
  text?: string;
  /** YAML found no fault, so `values` are what the file says. */
  isWellFormed?: boolean;
  /** Every mistake lies in a section that has no bearing on what is recorded. */
  isConfined?: boolean;
}

/** Keys whose values are the user's own text, so that their letter case matters. */
const FREE_TEXT = new Set(['stream', 'exclude_paths', 'redact_patterns']);
const HARMLESS_SECTION = /^(?:briefing|context|sessions|tasks|retention)\./;
const TIGHT_COLON = /(?<=^ *)\w+:[^\s/\\]/m;
const SPACE_ADVICE = 'put a space after the colon.';
export const LISTS = ['exclude_paths', 'redact_patterns'] as const;
export const MAX_TYPOS = 2;
const EXPECTED: Record<string, string> = {
  boolean: 'true or false',
  array: 'a list, such as [a, b]',
  strict_object: 'indented lines of "key: value"',
};

export function parseSettings(saved: string, file: string): ParsedSettings {
  const text = saved.replace(/\r(?!\n)/g, '\n');
  const lineCounter = new LineCounter();
  const document = parseDocument(text, {
    lineCounter,
    prettyErrors: false,
    logLevel: 'error',
    uniqueKeys: (a, b) => String(a).toLowerCase() === String(b).toLowerCase(),
  });
  visit(document, {
    Pair(_, { key }) {
      if (isScalar(key)) key.value = String(key.value).toLowerCase();
    },
  });
  const [unquoted] = restoreGlobs(document);
  const at = (offset: number): string => {
    const { line } = lineCounter.linePos(offset);
    const hasNoBreakSpace = text.split('\n')[line - 1]?.includes('\u00a0');
    return `${file}, line ${line}${hasNoBreakSpace ? ' (which has a no-break space)' : ''}`;
  };
  const content: unknown = normalize(document.toJS() ?? {}, '');
  const values = isMapping(content) ? content : {};

  const [syntaxError] = document.errors;
  if (syntaxError) {
    const tight = TIGHT_COLON.exec(text.slice(0, syntaxError.pos[1] + 1));
    const problem = tight
      ? `${at(tight.index)}: ${SPACE_ADVICE}`
      : `${at(syntaxError.pos[0])}: ${syntaxError.message}.`;
    return { values, text, problem };
  }
  const read = { values, text, isWellFormed: true };
  if (unquoted !== undefined)
    return { ...read, problem: `${at(unquoted)}: put quotes around a value that starts with *.` };
  const invalid = isMapping(content)
    ? findInvalid(content)
    : { keys: [], message: 'expected lines of "key: value".' };
  if (!invalid) return read;
  const tight = TIGHT_COLON.exec(text);
  if (tight) return { ...read, problem: `${at(tight.index)}: ${SPACE_ADVICE}` };
  const problem = `${at(keyOffset(document, invalid.keys))}: ${invalid.message}`;
  return { ...read, problem, isConfined: isConfined(values) };
}

/** Whether the file is valid but for its harmless sections, and these hold only their own keys or slips for them. */
function isConfined(values: Mapping): boolean {
  const others = Object.entries(values).filter(([section, value]) => {
    if (!HARMLESS_SECTION.test(`${section}.`) || !isMapping(value)) return true;
    return Object.keys(value).some((key) => {
      const nearest = nearestKey(key) ?? '';
      return !nearest.startsWith(`${section}.`) || distance(lastName(nearest), key) > MAX_TYPOS;
    });
  });
  return !findInvalid(Object.fromEntries(others));
}

export function isMapping(value: unknown): value is Mapping {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Why an entry of `exclude_paths` or `redact_patterns` cannot be used. */
export function listProblem(key: (typeof LISTS)[number], pattern: string): string | undefined {
  if (key === 'exclude_paths') {
    const problem = pathPatternProblem(pattern);
    return problem && `${JSON.stringify(pattern)} ${problem}.`;
  }
  try {
    RE2JS.compile(pattern);
    return undefined;
  } catch (error) {
    return `${errorMessage(error)}. Patterns use RE2 syntax, without lookaround.`;
  }
}

/** YAML takes an unquoted `*.pem` for an alias, and then gives none of the file. Returns where each one stood. */
function restoreGlobs(document: Document): number[] {
  const offsets: number[] = [];
  visit(document, {
    Alias(_, alias) {
      if (alias.resolve(document)) return undefined;
      offsets.push(alias.range?.[0] ?? 0);
      return new Scalar(`*${alias.source}`);
    },
  });
  return offsets;
}

/** A key with nothing after it, such as a section whose lines are commented out, sets nothing. */
function normalize(value: unknown, key: string): unknown {
  if (typeof value === 'string') return FREE_TEXT.has(lastName(key)) ? value : value.toLowerCase();
  if (Array.isArray(value)) return value.map((item) => normalize(item, key));
  if (!isMapping(value)) return value;
  const entries = Object.entries(value).filter(([, item]) => item !== null);
  return Object.fromEntries(entries.map(([name, item]) => [name, normalize(item, name)]));
}

function findInvalid(values: Mapping): { keys: string[]; message: string } | undefined {
  const result = v.safeParse(settingsSchema(), values);
  if (result.success) {
    return LISTS.flatMap((key) =>
      result.output.privacy[key].flatMap((pattern, index) => {
        const problem = listProblem(key, pattern);
        return problem
          ? [{ keys: ['privacy', key, String(index)], message: `privacy.${key}: ${problem}` }]
          : [];
      }),
    )[0];
  }
  const [issue] = result.issues;
  const keys = (issue.path ?? []).map((step) => step.key).filter((key) => typeof key === 'string');
  const name = keys.join('.');
  if (issue.expected === 'never') return { keys, message: describeUnknownKey(keys) };
  if (issue.type === 'non_empty')
    return { keys, message: `${name}: a value is empty. Put quotes around one that starts with !.` };
  const expected = EXPECTED[issue.type] ?? issue.expected ?? issue.type;
  return { keys, message: `${name}: expected ${expected}, but found ${issue.received}.` };
}

function describeUnknownKey(keys: string[]): string {
  const name = keys.join('.');
  // A list's entries are checked as the keys 0, 1 and so on.
  if (keys.length === 2 && keys[1] === '0')
    return `${keys[0]}: expected ${EXPECTED.strict_object}, not a list.`;
  const nearest = nearestKey(name);
  return nearest === name
    ? `write "${name}" as "${keys[0]?.split('.')[0]}:", with "${lastName(name)}:" indented below it.`
    : `unknown key "${name}". Did you mean "${nearest}"?`;
}

/** Compares last names, so that a right key in the wrong section is found too. */
function nearestKey(name: string): string | undefined {
  const known = settingNames();
  const lastNames = known.map(lastName);
  return known[lastNames.indexOf(closest(lastName(name), lastNames))];
}

export function settingNames(): string[] {
  return Object.entries(defaultSettings()).flatMap(([section, value]) => [
    section,
    ...(isMapping(value) ? Object.keys(value).map((key) => `${section}.${key}`) : []),
  ]);
}

export function lastName(name: string): string {
  return name.slice(name.lastIndexOf('.') + 1);
}

function keyOffset(document: Document, keys: string[]): number {
  const parent = document.getIn(keys.slice(0, -1), true);
  const key = isMap(parent)
    ? parent.items.find((pair) => isScalar(pair.key) && pair.key.value === keys.at(-1))?.key
    : isSeq(parent) && parent.items[Number(keys.at(-1))];
  return (isScalar(key) && key.range?.[0]) || 0;
}
