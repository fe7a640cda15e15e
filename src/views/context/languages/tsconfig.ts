import { posix } from 'node:path';
import { parse } from 'jsonc-parser';
import * as v from 'valibot';
import { Texts } from '#base/store/fields';
import type { Sources } from '../sources.ts';
import { theOnly } from './language.ts';

const ConfigSchema = v.object({
  extends: v.optional(v.union([v.string(), Texts]), []),
  references: v.optional(v.array(v.object({ path: v.string() })), []),
  compilerOptions: v.optional(
    v.object({ baseUrl: v.optional(v.string()), paths: v.optional(v.record(v.string(), Texts)) }),
    {},
  ),
});
type Config = v.InferOutput<typeof ConfigSchema>;

interface Aliases {
  baseUrl?: string;
  /** Without `baseUrl`, targets start from the folder of the file that declared them. */
  paths?: { patterns: Record<string, string[]>; directory: string };
}

/** Gives the paths, without endings, that a bare specifier may mean under the nearest tsconfig.json. */
export function aliasResolver(sources: Sources): (directory: string, specifier: string) => string[] {
  const known = new Map<string, Aliases>();
  const aliasesOf = (file: string): Aliases => {
    const cached = known.get(file);
    if (cached) return cached;
    // Ends a cycle of `extends`.
    known.set(file, {});
    const aliases = readAliases(sources, file, aliasesOf);
    known.set(file, aliases);
    return aliases;
  };
  return (directory, specifier) => {
    const file = sources.nearest(directory, 'tsconfig.json', 'jsconfig.json');
    return file && !specifier.startsWith('/') ? targets(aliasesOf(file), specifier) : [];
  };
}

function readAliases(sources: Sources, file: string, aliasesOf: (file: string) => Aliases): Aliases {
  const config = readConfig(sources, file);
  if (!config) return {};
  const directory = posix.dirname(file);
  const linked = (name: string): Aliases => {
    const target = [name, `${name}.json`, `${name}/tsconfig.json`]
      .map((candidate) => posix.join(directory, candidate))
      .find((candidate) => sources.isFile(candidate));
    return target ? aliasesOf(target) : {};
  };
  const { baseUrl, paths } = config.compilerOptions;
  const inherited = [config.extends].flat().filter((name) => name.startsWith('.'));
  const aliases: Aliases = Object.assign({}, ...inherited.map(linked));
  if (baseUrl !== undefined) aliases.baseUrl = under(directory, baseUrl);
  if (paths) aliases.paths = { patterns: paths, directory };
  if (aliases.paths || aliases.baseUrl) return aliases;
  // Vite's templates keep the options in a referenced tsconfig.app.json beside this one.
  const siblings = config.references.filter(({ path }) => /^(?:\.\/)?[^/]+\.json$/.test(path));
  return theOnly(siblings.map(({ path }) => linked(path)).filter((other) => other.paths)) ?? {};
}

function readConfig(sources: Sources, file: string): Config | undefined {
  const result = v.safeParse(ConfigSchema, parse(sources.read(file) ?? ''));
  return result.success ? result.output : undefined;
}

/** As in TypeScript: an exact pattern wins, then the one with the longest prefix. */
function targets({ baseUrl, paths }: Aliases, specifier: string): string[] {
  const [best] = Object.entries(paths?.patterns ?? {})
    .flatMap(([pattern, replacements]) => {
      const [prefix = '', suffix] = pattern.split('*');
      if (suffix === undefined)
        return pattern === specifier ? [{ rank: specifier.length + 1, replacements }] : [];
      const rest = specifier.slice(prefix.length);
      if (!specifier.startsWith(prefix) || !rest.endsWith(suffix)) return [];
      const starred = rest.slice(0, rest.length - suffix.length);
      return [
        { rank: prefix.length, replacements: replacements.map((each) => each.replace('*', () => starred)) },
      ];
    })
    .sort((a, b) => b.rank - a.rank);
  if (paths && best) return best.replacements.map((each) => under(baseUrl ?? paths.directory, each));
  return baseUrl === undefined ? [] : [posix.join(baseUrl, specifier)];
}

/** An absolute path stays absolute, and so resolves to nothing. */
function under(directory: string, name: string): string {
  return posix.isAbsolute(name) ? name : posix.join(directory, name);
}
