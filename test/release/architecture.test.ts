import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ADAPTERS } from '../../adapters/index.ts';
import { PACKAGE_ROOT } from '../support/index.ts';

const read = (file) => fs.readFileSync(path.join(PACKAGE_ROOT, file), 'utf8');
const filesIn = (...folders) =>
  folders.flatMap((folder) =>
    fs
      .readdirSync(path.join(PACKAGE_ROOT, folder), { recursive: true })
      .filter((file) => /\.(ts|mjs)$/.test(file) && !file.includes('node_modules'))
      .map((file) => path.join(folder, file)),
  );
const importsOf = (file) => [...read(file).matchAll(/(?:from |import\()'([^']+)'/g)].map((match) => match[1]);
const filesImportedBy = (file) =>
  importsOf(file).flatMap((specifier) => {
    if (specifier.startsWith('#'))
      return `${specifier.replace(/^#(?!adapters)/, 'src/').replace('#', '')}.ts`;
    return /^\..*\.ts$/.test(specifier) ? path.join(path.dirname(file), specifier) : [];
  });
const SOURCES = filesIn('hooks', 'src', 'adapters');

test('no file imports itself in a circle, not even for types', () => {
  const clear = new Set();
  const visit = (file, trail) => {
    expect(trail, `${file} is in a circle`).not.toContain(file);
    if (clear.has(file)) return;
    for (const imported of filesImportedBy(file)) visit(imported, [...trail, file]);
    clear.add(file);
  };
  for (const file of SOURCES) visit(file, []);
});
test("imports go only down the table of layers in the architecture's page", () => {
  const rows = [...read('docs/architecture.md').matchAll(/^\| (`.*?`) +\|/gm)].map((row) =>
    row[1].match(/[\w/.]+/g),
  );
  const layerOf = (file) => rows.flat().find((folder) => `${file}/`.startsWith(`${folder}/`));
  const rowOf = (file) => rows.findIndex((row) => row.includes(layerOf(file)));
  const wrong = SOURCES.flatMap((file) =>
    filesImportedBy(file)
      .filter(
        (target) => rowOf(file) < 0 || (layerOf(target) !== layerOf(file) && rowOf(target) <= rowOf(file)),
      )
      .map((target) => `${file} imports ${target}`),
  );
  expect(wrong).toEqual([]);
});

test('no host is named under src/ or hooks/', () => {
  const hostName = new RegExp(
    `\\b(?:${ADAPTERS.map(({ id }) => id.split('-')[0]).join('|')}|copilot|gemini)`,
    'i',
  );
  // In the redactor's lists of words, a cursor is a place in a list.
  const wordsOf = (file) => read(file).replaceAll('|cursor|', '|');
  expect(filesIn('src', 'hooks').filter((file) => hostName.test(wordsOf(file)))).toEqual([]);
});

test('every export is used by another file', () => {
  const texts = new Map([...SOURCES, ...filesIn('scripts', 'test')].map((file) => [file, read(file)]));
  const unused = SOURCES.flatMap((file) =>
    [...texts.get(file).matchAll(/^export (?:async )?(?:function\*?|const|class) (\w+)/gm)]
      .filter(
        ([, name]) =>
          ![...texts].some(([other, text]) => other !== file && new RegExp(`\\b${name}\\b`).test(text)),
      )
      .map(([, name]) => `${file}: ${name}`),
  );
  expect(unused).toEqual([]);
});

test('every dependency is used', () => {
  const imported = [...SOURCES, ...filesIn('scripts', 'test')].flatMap(importsOf);
  const tools = /^(?:@types\/|@biomejs\/biome$|typescript$)/;
  const unused = Object.keys(JSON.parse(read('package.json')).devDependencies).filter(
    (name) => !tools.test(name) && !imported.some((specifier) => `${specifier}/`.startsWith(`${name}/`)),
  );
  expect(unused).toEqual([]);
});
