import * as v from 'valibot';
import { errorMessage, isHarnError } from '../errors.ts';
import { decodeText } from '../store/files.ts';
import { isMapping, type Mapping, type ParsedSettings, parseSettings, patternProblem } from './parse.ts';
import { settingsSchema } from './schema.ts';
import type { Settings } from './settings.ts';

export interface LoadedSettings {
  settings: Settings;
  /** Why the files are not in force. `settings` are then the last valid ones. */
  problem: string | null;
}

export type SettingsSource =
  { file: string; bytes: Buffer; inode: number } | { file: string; unreadable: string };

/** Later sources win, except on privacy, where the strictest does: a repository cannot loosen its user's. */
export function resolveSettings(sources: SettingsSource[], lastValid: Settings): LoadedSettings {
  const parsed = sources.map(parseSource);
  const problem = parsed.find((source) => source.problem)?.problem ?? null;
  const values = parsed.map((source) => source.values);
  const settings = problem ? lastValid : v.parse(settingsSchema(), values.reduce(merge, {}));
  const privacy = values.reduce(tighten, settings.privacy);
  return { settings: { ...settings, privacy }, problem };
}

function parseSource(source: SettingsSource): ParsedSettings {
  if ('unreadable' in source) return { values: {}, problem: source.unreadable };
  try {
    return parseSettings(decodeText(source.bytes, source.file), source.file);
  } catch (error) {
    return {
      values: {},
      problem: isHarnError(error) ? error.message : `${source.file}: ${errorMessage(error)}.`,
    };
  }
}

function merge(base: Mapping, override: Mapping): Mapping {
  const merged = Object.entries(override).map(([key, value]) => {
    const inherited = base[key];
    return [key, isMapping(value) && isMapping(inherited) ? merge(inherited, value) : value];
  });
  return { ...base, ...Object.fromEntries(merged) };
}

/** Also honours what a broken file restricts: its author meant it, whatever else is wrong. */
function tighten(privacy: Settings['privacy'], values: Mapping): Settings['privacy'] {
  const section = isMapping(values.privacy) ? values.privacy : {};
  // What is wrong may be that the key stands outside its section.
  const asked = (key: keyof Settings['privacy']): unknown =>
    section[key] ?? values[`privacy.${key}`] ?? values[key];
  const allows = (value: unknown): boolean => value === undefined || value === true;
  const union = (known: string[], added: unknown): string[] => [
    ...new Set([
      ...known,
      ...[added].flat().filter((item): item is string => typeof item === 'string' && item !== ''),
    ]),
  ];
  return {
    record_prompts: privacy.record_prompts && allows(asked('record_prompts')),
    record_output: privacy.record_output && allows(asked('record_output')),
    exclude_paths: union(privacy.exclude_paths, asked('exclude_paths')),
    redact_patterns: union(privacy.redact_patterns, asked('redact_patterns')).filter(
      (text) => !patternProblem(text),
    ),
  };
}
