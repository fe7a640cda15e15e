import { closest } from 'fastest-levenshtein';
import { RE2JS } from 're2js';
import * as v from 'valibot';
import { type Document, isMap, isScalar, LineCounter, parseDocument, visit } from 'yaml';
import { errorMessage } from '../errors.ts';
import { settingsSchema } from './schema.ts';
import { defaultSettings } from './settings.ts';

export type Mapping = Record<string, unknown>;

export interface ParsedSettings {
  /** What the file sets, without defaults. With a problem, as much as could be read. */
  values: Mapping;
  problem?: string;
}

/** Keys whose values are the user's own text, so that their letter case matters. */
const FREE_TEXT = new Set(['stream', 'exclude_paths', 'redact_patterns']);

export function parseSettings(text: string, file: string): ParsedSettings {
  const lineCounter = new LineCounter();
  const document = parseDocument(text.replace(/\r(?!\n)/g, '\n'), { lineCounter, prettyErrors: false });
  visit(document, {
    Pair(_, { key }) {
      if (isScalar(key)) key.value = String(key.value).toLowerCase();
    },
  });
  const at = (offset: number): string => {
    const { line } = lineCounter.linePos(offset);
    const hasNoBreakSpace = text.split('\n')[line - 1]?.includes('\u00a0');
    return `${file}, line ${line}${hasNoBreakSpace ? ' (which has a no-break space)' : ''}`;
  };
  const content: unknown = normalize(document.toJS() ?? {}, '');
  const values = isMapping(content) ? content : {};

  const [syntaxError] = document.errors;
  if (syntaxError) return { values, problem: `${at(syntaxError.pos[0])}: ${syntaxError.message}.` };
  if (!isMapping(content)) return { values, problem: `${at(0)}: expected lines of "key: value".` };
  const invalid = findInvalid(content);
  return { values, problem: invalid && `${at(keyOffset(document, invalid.keys))}: ${invalid.message}` };
}

export function isMapping(value: unknown): value is Mapping {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function patternProblem(pattern: string): string | undefined {
  try {
    RE2JS.compile(pattern);
    return undefined;
  } catch (error) {
    return errorMessage(error);
  }
}

/** A key with nothing after it, such as a section whose lines are commented out, sets nothing. */
function normalize(value: unknown, key: string): unknown {
  if (typeof value === 'string') return FREE_TEXT.has(key) ? value : value.toLowerCase();
  if (Array.isArray(value)) return value.map((item) => normalize(item, key));
  if (!isMapping(value)) return value;
  const entries = Object.entries(value).filter(([, item]) => item !== null);
  return Object.fromEntries(entries.map(([name, item]) => [name, normalize(item, name)]));
}

function findInvalid(values: Mapping): { keys: string[]; message: string } | undefined {
  const result = v.safeParse(settingsSchema(), values);
  if (result.success) {
    const problem = result.output.privacy.redact_patterns.map(patternProblem).find(Boolean);
    const message = `privacy.redact_patterns: ${problem}. Patterns use RE2 syntax, without lookaround.`;
    return problem ? { keys: ['privacy', 'redact_patterns'], message } : undefined;
  }
  const [issue] = result.issues;
  const keys = (issue.path ?? []).map((step) => step.key).filter((key) => typeof key === 'string');
  const name = keys.join('.');
  if (issue.expected === 'never') {
    return { keys, message: `unknown key "${name}". Did you mean "${nearestKey(keys)}"?` };
  }
  const expected = issue.type === 'boolean' ? 'true or false' : (issue.expected ?? issue.type);
  return { keys, message: `${name}: expected ${expected}, but found ${issue.received}.` };
}

/** Compares last names, so that a right key in the wrong section is found too. */
function nearestKey(keys: string[]): string | undefined {
  const known = Object.entries(defaultSettings()).flatMap(([section, value]) => [
    section,
    ...(isMapping(value) ? Object.keys(value).map((key) => `${section}.${key}`) : []),
  ]);
  const lastNames = known.map((name) => name.slice(name.indexOf('.') + 1));
  return known[lastNames.indexOf(closest(keys.at(-1) ?? '', lastNames))];
}

function keyOffset(document: Document, keys: string[]): number {
  const parent = document.getIn(keys.slice(0, -1), true);
  const key = isMap(parent)
    ? parent.items.find((pair) => isScalar(pair.key) && pair.key.value === keys.at(-1))?.key
    : undefined;
  return (isScalar(key) && key.range?.[0]) || 0;
}
