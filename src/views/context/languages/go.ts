import { posix } from 'node:path';
import type { Sources } from '../sources.ts';
import type { Language } from './language.ts';

const TOKEN = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|"(?:\\.|[^\\"\n])*"?|`[^`]*`?|[\p{L}\p{N}_]+/gu;
const DECLARATIONS = ['const', 'func', 'type', 'var'];

export const go: Language = {
  name: 'go',
  files: /\.go$/,
  reader: (sources) => (importer, text) => {
    const manifest = sources.nearest(posix.dirname(importer), 'go.mod');
    const module = manifest && /^[ \t]*module[ \t]+"?([^\s"]+)/m.exec(sources.read(manifest) ?? '')?.[1];
    if (!manifest || !module) return [];
    return importPaths(text)
      .filter((specifier) => `${specifier}/`.startsWith(`${module}/`))
      .flatMap((specifier) => {
        const directory = posix.join(posix.dirname(manifest), `.${specifier.slice(module.length)}`);
        // A folder with its own go.mod is another module, which may be fetched rather than taken from here.
        if (sources.nearest(directory, 'go.mod') !== manifest) return [];
        return packageFiles(sources, directory).map((file) => ({ file, specifier }));
      });
  },
};

/** Imports come before every other declaration, so each string up to the first of those is one. */
function importPaths(text: string): string[] {
  const paths: string[] = [];
  for (const [token] of text.matchAll(TOKEN)) {
    if (DECLARATIONS.includes(token)) break;
    if (/^["`]/.test(token)) paths.push(token.slice(1, -1));
  }
  return paths;
}

/** Go imports a whole package: its files, less the tests and those that no build takes. */
function packageFiles(sources: Sources, directory: string): string[] {
  return sources
    .filesIn(directory)
    .filter((file) => /^[^._].*(?<!_test)\.go$/.test(posix.basename(file)))
    .filter((file) => !/^\/\/go:build ignore\b/m.test(sources.read(file) ?? ''));
}
