import { posix } from 'node:path';
import type { Sources } from '../sources.ts';
import type { SpecifierCache } from '../specifier-cache.ts';
import type { ImportReader, Language } from './language.ts';
import { aliasResolver } from './tsconfig.ts';

export const typescript: Language = { name: 'typescript', files: /\.(?:[cm]?ts|tsx)$/i, reader };
export const javascript: Language = { name: 'javascript', files: /\.(?:[cm]?js|jsx)$/i, reader };

const TYPESCRIPT_ENDINGS = ['.ts', '.tsx'];
const JAVASCRIPT_ENDINGS = ['.js', '.jsx'];
const OTHER_ENDINGS = ['.d.ts', '.mts', '.cts', '.mjs', '.cjs', '.json'];
/** TypeScript sources are imported under the name of what they compile to. */
const COMPILED_FROM: Record<string, string[]> = {
  '.js': ['.ts', '.tsx'],
  '.jsx': ['.tsx'],
  '.mjs': ['.mts'],
  '.cjs': ['.cts'],
};

function reader(sources: Sources, cache: SpecifierCache): ImportReader {
  const aliasTargets = aliasResolver(sources);
  return async (importer, text) => {
    const specifiers = await cache.specifiers(importer, text, async () =>
      (await import('./javascript-parser.ts')).parseSpecifiers(importer, text),
    );
    const directory = posix.dirname(importer);
    return specifiers?.flatMap((specifier) => {
      // Bundlers take a query, as in `./logo.svg?url`.
      const [name = ''] = specifier.split('?');
      const targets = /^\.\.?(?:\/|$)/.test(name)
        ? [posix.join(directory, name)]
        : aliasTargets(directory, name);
      const file = targets
        .flatMap((target) =>
          candidates(target, /(?:^|\/)\.{0,2}$/.test(name), typescript.files.test(importer)),
        )
        .find((candidate) => sources.isFile(candidate));
      return file ? [{ file, specifier }] : [];
    });
  };
}

/** Where both `a.ts` and `a.js` exist, each language means its own. */
function candidates(target: string, isDirectory: boolean, prefersTypeScript: boolean): string[] {
  const inOrder = (ofTypeScript: string[], ofJavaScript: string[]): string[] =>
    prefersTypeScript ? [...ofTypeScript, ...ofJavaScript] : [...ofJavaScript, ...ofTypeScript];
  const endings = [...inOrder(TYPESCRIPT_ENDINGS, JAVASCRIPT_ENDINGS), ...OTHER_ENDINGS];
  const indexFiles = endings.map((ending) => posix.join(target, `index${ending}`));
  if (isDirectory) return indexFiles;
  const extension = posix.extname(target);
  const stem = target.slice(0, target.length - extension.length);
  const originals = (COMPILED_FROM[extension] ?? []).map((ending) => stem + ending);
  return [
    ...inOrder(originals, [target]),
    ...(extension === '.js' ? [`${stem}.d.ts`] : []),
    ...endings.map((ending) => target + ending),
    ...indexFiles,
  ];
}
