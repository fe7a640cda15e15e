import { posix } from 'node:path';
import { directoriesUpFrom, type Sources } from '../sources.ts';
import { type Import, type Language, theOnly } from './language.ts';

const STRING_OR_COMMENT =
  /#.*|("""|''')(?:\\[\s\S]|[^\\])*?(?:\1|$)|"(?:\\[\s\S]|[^\\"\n])*"?|'(?:\\[\s\S]|[^\\'\n])*'?/g;
const STATEMENT =
  /(?:^|[;:])[ \t]*(?:from\b[ \t]*([\p{ID_Continue}.]+)[ \t]*)?\bimport\b[ \t]*(\([^()]*\)|[^;\n]*)/gmu;

export const python: Language = {
  name: 'python',
  files: /\.pyi?$/i,
  reader: (sources) => (importer, text) => {
    const code = text.replaceAll('\r\n', '\n').replace(STRING_OR_COMMENT, '').replaceAll('\\\n', ' ');
    const directory = posix.dirname(importer);
    const roots = importRoots(sources, directory);
    return [...code.matchAll(STATEMENT)].flatMap(([, from, list = '']) => {
      const names = list.split(',').flatMap((item) => /[^\s()]+/.exec(item)?.[0] ?? []);
      return names.flatMap((name): Import[] => {
        const specifier = from ?? name;
        const module = specifier.replace(/^\.+/, '');
        const dots = specifier.length - module.length;
        const starts = dots > 0 ? [posix.join(directory, '../'.repeat(dots - 1))] : roots;
        const file = theOnly(starts.flatMap((start) => resolve(sources, start, module, from && name) ?? []));
        return file ? [{ file, specifier }] : [];
      });
    });
  },
};

/** The folders that are usually on `sys.path`: the one above the importer's package, the project's, and its src/. */
function importRoots(sources: Sources, directory: string): string[] {
  const abovePackage = directoriesUpFrom(directory).find(
    (each) => !sources.isFile(posix.join(each, '__init__.py')),
  );
  const project = posix.dirname(sources.nearest(directory, 'pyproject.toml', 'setup.py', 'setup.cfg') ?? '.');
  const src = posix.join(project, 'src');
  // A src/ that is itself a package is not a root.
  return [abovePackage ?? '..', project, ...(sources.isFile(`${src}/__init__.py`) ? [] : [src])];
}

/** In `from module import member`, the member is a module of its own if there is such a file. */
function resolve(
  sources: Sources,
  start: string,
  module: string,
  member: string | undefined,
): string | undefined {
  const base = posix.join(start, ...module.split('.'), '.');
  const filesOf = (stem: string): string[] => [posix.join(stem, '__init__.py'), `${stem}.py`, `${stem}.pyi`];
  const own = module === '' ? [posix.join(base, '__init__.py')] : filesOf(base);
  return [...(member ? filesOf(posix.join(base, member)) : []), ...own].find((file) => sources.isFile(file));
}
