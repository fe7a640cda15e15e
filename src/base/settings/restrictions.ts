import { distance } from 'fastest-levenshtein';
import {
  isMapping,
  LISTS,
  lastName,
  listProblem,
  MAX_TYPOS,
  type Mapping,
  type ParsedSettings,
  settingNames,
} from './parse.ts';
import type { Settings } from './settings.ts';

/** Anything that reads as `key: value` or `key = value`, however it is spaced, quoted or nested. */
const ENTRY =
  /([a-z][\w.-]{0,60})(?=["']?[^\S\n]{0,20}(?:[:=：]|(?=(?:off|false)\b))\s{0,200}([^\s,}]{0,60}))/gi;
const NO = /^["']?(?:off|of|false|no|n|none|never|disabled?|0)\b/i;
const LIST_KEY = /exclu|ignor|redact|pattern|path|secret|hid(?:e|den)|deny|skip/i;

/**
 * `settings`, with all that a file restricts. A broken file is taken at the strictest that it could have meant: without
 * prompts and output, or without any recording if it may have asked for that or for a list that cannot be read.
 */
export function restrict(settings: Settings, source: ParsedSettings): Settings {
  const { values, problem, isConfined } = source;
  const allows = (key: string): boolean =>
    (asked(values, key) ?? true) === true && (!problem || !!isConfined);
  const withAdded = (key: (typeof LISTS)[number]): string[] => {
    // A `!` pattern takes an exclusion back, and the last pattern to match a file decides.
    const added = readable(values, key).filter((item) => !(problem && item.startsWith('!')));
    return [...settings.privacy[key].filter((item) => !added.includes(item)), ...added];
  };
  const privacy = {
    record_prompts: settings.privacy.record_prompts && allows('record_prompts'),
    record_output: settings.privacy.record_output && allows('record_output'),
    exclude_paths: withAdded('exclude_paths'),
    redact_patterns: withAdded('redact_patterns'),
  };
  if (!problem) return { ...settings, privacy };
  const mode = mayForbidRecording(source) ? 'off' : settings.checkpoints.mode;
  const checkpoints = { ...settings.checkpoints, mode, sensitivity: 'private' } as const;
  return { ...settings, privacy, checkpoints, transcript: 'off' };
}

function mayForbidRecording({ values, text, isWellFormed }: ParsedSettings): boolean {
  if (text === undefined) return true;
  const entries = [...text.replace(/(?:^|\s)#.*/g, '').matchAll(ENTRY)].map(([, key = '', value = '']) => ({
    key,
    value,
    meant: meantBy(key),
  }));
  const mayBeOff = entries.some(({ key, value, meant }) => {
    if (meant === 'mode') return !/^["']?(?:script|prompt|auto)\b/i.test(value);
    if (meant && meant !== 'checkpoints') return false;
    return NO.test(value) || /disable|off|pause/i.test(key);
  });
  const named = entries.filter(({ key, meant, value }) => LIST_KEY.test(meant ?? key) && value !== '[]');
  const read = LISTS.filter((key) => {
    const { length } = readable(values, key);
    return isWellFormed && length > 0 && length === [asked(values, key)].flat().length;
  });
  return mayBeOff || named.length > read.length;
}

/** The last name of the setting that a key is, or is a slip for. */
function meantBy(key: string): string | undefined {
  const typed = lastName(key.toLowerCase());
  return settingNames()
    .map(lastName)
    .find((name) => distance(name, typed) <= (name.length > 6 ? MAX_TYPOS : 1));
}

/** What is wrong with a file may be that the key stands outside its section. */
function asked(values: Mapping, key: string): unknown {
  const section = isMapping(values.privacy) ? values.privacy : {};
  return section[key] ?? values[`privacy.${key}`] ?? values[key];
}

function readable(values: Mapping, key: (typeof LISTS)[number]): string[] {
  return [asked(values, key)]
    .flat()
    .filter((item): item is string => typeof item === 'string' && item !== '' && !listProblem(key, item));
}
