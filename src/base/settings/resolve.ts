import path from 'node:path';
import * as v from 'valibot';
import { errorMessage, isHarnError } from '../errors.ts';
import { decodeText } from '../store/files.ts';
import { isMapping, type Mapping, type ParsedSettings, parseSettings } from './parse.ts';
import { restrict } from './restrictions.ts';
import { settingsSchema } from './schema.ts';
import { defaultSettings, type Settings } from './settings.ts';
import { chosenTranscript } from './transcript-choice.ts';

export interface LoadedSettings {
  settings: Settings;
  /** Why the files are not in force. `settings` are then the last valid ones, restricted. */
  problem: string | null;
}

export type SettingsSource =
  { file: string; bytes: Buffer; inode: number } | { file: string; unreadable: string };

/** Later sources win, except on privacy, where the strictest does: a repository cannot loosen its user's. */
export function resolveSettings(sources: SettingsSource[], lastValid: Settings): LoadedSettings {
  const parsed = sources.map(parseSource);
  const problem = parsed.find((source) => source.problem)?.problem ?? null;
  const usable = parsed.filter((source) => !source.problem).map((source) => source.values);
  const merged = v.parse(settingsSchema(), usable.reduce(merge, {}));
  merged.transcript = chosenTranscript(
    sources.map(({ file }, at) => ({ file, level: parsed[at]?.values.transcript })),
  );
  // The last valid settings may be a cache that came with a clone.
  const fallback =
    lastValid.transcript === 'full' ? { ...lastValid, transcript: merged.transcript } : lastValid;
  // The user's own file comes last, so that no `!` pattern of the project's undoes it.
  const settings = parsed.reduceRight(restrict, problem ? fallback : merged);
  if (problem && merged.checkpoints.mode === 'off') settings.checkpoints.mode = 'off';
  return { settings, problem };
}

/** One session can work in all the repositories below its folder, so it records only what each of them allows. */
export function restrictFromBelow(
  outer: LoadedSettings,
  source: SettingsSource,
  top: string,
): LoadedSettings {
  const { settings: inner, problem } = resolveSettings([source], defaultSettings());
  const folder = path.relative(top, path.dirname(source.file));
  const exclude_paths = inner.privacy.exclude_paths
    .filter((pattern) => !pattern.startsWith('!'))
    .flatMap((pattern) => [pattern, path.join(folder, pattern)]);
  const settings = restrict(outer.settings, {
    values: { privacy: { ...inner.privacy, exclude_paths } },
  });
  if (inner.checkpoints.mode === 'off') settings.checkpoints = { ...settings.checkpoints, mode: 'off' };
  return { settings, problem: outer.problem ?? problem };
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
