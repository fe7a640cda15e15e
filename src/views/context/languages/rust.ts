import { posix } from 'node:path';
import { directoriesUpFrom, type Sources } from '../sources.ts';
import { type Import, type Language, theOnly } from './language.ts';
import { rustTokens, usePaths } from './rust-tokens.ts';

/** Cargo makes a crate of each file directly in one of these. */
const TARGET_FOLDER = /(?:^|\/)(?:src\/bin|(?<!\bsrc\/.*)(?:tests|examples|benches))$/;

export const rust: Language = {
  name: 'rust',
  files: /\.rs$/,
  reader: (sources) => (importer, text) => {
    const tokens = rustTokens(text);
    const imports: Import[] = [];
    const add = (file: string | undefined, specifier: string): void => {
      if (file) imports.push({ file, specifier });
    };
    let depth = 0;
    let itemStart = 0;
    for (const [index, token] of tokens.entries()) {
      if (token === '{' || token === '}') depth += token === '{' ? 1 : -1;
      if (token === '}' || token === ';') itemStart = index + 1;
      if (token === 'mod' && depth === 0 && tokens[index + 2] === ';') {
        const name = tokens[index + 1] ?? '';
        // `#[path = …]` puts the module somewhere else, often by platform.
        if (!tokens.slice(itemStart, index).includes('path'))
          add(moduleFile(sources, posix.join(childFolder(importer), name)), `mod ${name}`);
      }
      if (token !== 'use') continue;
      for (const segments of usePaths(tokens, index + 1)) {
        // Inside braces, `self` and `super` may start from an inline module.
        if (depth === 0 || segments[0] === 'crate')
          add(usedFile(sources, importer, segments), segments.join('::'));
      }
    }
    return imports;
  },
};

/** The file of the deepest module on a path that starts with `crate`, `self` or `super`. */
function usedFile(sources: Sources, importer: string, [first, ...rest]: string[]): string | undefined {
  let folder = first === 'crate' ? crateFolder(sources, importer) : childFolder(importer);
  if (folder === undefined || !['crate', 'self', 'super'].includes(first ?? '')) return undefined;
  const segments = first === 'super' ? [first, ...rest] : rest;
  for (const segment of segments) {
    const next = posix.join(folder, segment === 'super' ? '..' : segment);
    if (segment !== 'super' && !moduleFile(sources, next)) break;
    folder = next;
  }
  if (folder === childFolder(importer)) return undefined;
  return moduleFile(sources, folder) ?? theOnly(crateRoots(sources, folder));
}

function moduleFile(sources: Sources, folder: string): string | undefined {
  return theOnly([`${folder}.rs`, posix.join(folder, 'mod.rs')].filter((file) => sources.isFile(file)));
}

/** Where the modules that a file declares are kept. */
function childFolder(file: string): string {
  const directory = posix.dirname(file);
  const ownsFolder = /^(?:mod|lib|main)\.rs$/.test(posix.basename(file)) || isOwnCrate(file);
  return ownsFolder ? directory : file.slice(0, -'.rs'.length);
}

function crateFolder(sources: Sources, file: string): string | undefined {
  if (isOwnCrate(file)) return posix.dirname(file);
  return directoriesUpFrom(posix.dirname(file)).find(
    (directory) => TARGET_FOLDER.test(directory) || crateRoots(sources, directory).length > 0,
  );
}

function crateRoots(sources: Sources, directory: string): string[] {
  return ['lib.rs', 'main.rs']
    .map((name) => posix.join(directory, name))
    .filter((file) => sources.isFile(file));
}

function isOwnCrate(file: string): boolean {
  return TARGET_FOLDER.test(posix.dirname(file)) || /^(?!.*\bsrc\/)(?:.*\/)?build\.rs$/.test(file);
}
