// Bundles the CLI and each hook into dist/bundles/, with a small starter for each. Every `import()` in our
// source becomes a bundle of its own, so that a process loads only the code that it runs.

import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { build } from 'esbuild';
import { leanBuiltins } from './lean-builtins.mjs';
import { licenseNotices } from './license-notices.mjs';

const root = path.resolve(import.meta.dirname, '..');
const dist = path.join(root, 'dist');
const COMMON = {
  absWorkingDir: root,
  bundle: true,
  write: false,
  platform: 'node',
  format: 'cjs',
  target: 'node20.17',
  mainFields: ['module', 'main'],
  supported: { 'dynamic-import': false },
  define: { 'import.meta.dirname': '__dirname' },
  logLevel: 'warning',
};
/** Large libraries that several bundles need are bundles themselves, to keep the package small. */
const SHARED_LIBRARIES = /^(?:yaml|re2js|execa|@secretlint\/secretlint-rule-preset-recommend)$/;
const COMPACT = { minify: true, lineLimit: 500, legalComments: 'none' };
const pending = new Map();

const starters = new Map([['harn.cjs', addBundle(path.join(root, 'src/cli/main.ts'))]]);
const hooks = readdirSync(path.join(root, 'hooks')).map((file) => path.basename(file, '.ts'));
for (const hook of hooks)
  starters.set(`hooks/${hook}.cjs`, addBundle(path.join(root, 'hooks', `${hook}.ts`)));
const files = new Map();
// A Map's iterator also visits the bundles that are added while it runs.
for (const [name, result] of pending)
  files.set(`bundles/${name}.js`, asAscii((await result).outputFiles[0].text));

const buildId = createHash('sha256')
  .update([...files.values()].sort().join(''))
  .digest('hex')
  .slice(0, 12);
for (const [file, name] of starters) files.set(file, await starter(file, name));

files.set('opencode.js', await openCodePlugin());
for (const [file, text] of await packageFiles()) files.set(file, text);
files.set('THIRD-PARTY-LICENSES.txt', licenseNotices(root, await Promise.all(pending.values())));
for (const file of readdirSync(path.join(root, 'src/session/dialogue')).filter((name) =>
  name.endsWith('.bin'),
)) {
  files.set(`bundles/${file}`, readFileSync(path.join(root, 'src/session/dialogue', file)));
}

rmSync(dist, { recursive: true, force: true });
for (const [file, text] of files) {
  mkdirSync(path.dirname(path.join(dist, file)), { recursive: true });
  writeFileSync(path.join(dist, file), text, { mode: file === 'harn.cjs' ? 0o755 : 0o644 });
}

function addBundle(entry) {
  const name = path
    .relative(root, path.resolve(root, entry))
    .replace(/^src.|^@|\.ts$/g, '')
    .replaceAll(path.sep, '-');
  if (!pending.has(name)) {
    const wrapper = {
      banner: { js: '(function (exports, require, module, __filename, __dirname) {"use strict";' },
      footer: { js: '})' },
    };
    pending.set(
      name,
      build({
        ...COMMON,
        ...wrapper,
        ...COMPACT,
        metafile: true,
        entryPoints: [entry],
        plugins: [splitBundles(), leanBuiltins],
      }),
    );
  }
  return name;
}

function splitBundles() {
  return {
    name: 'split-bundles',
    setup(bundler) {
      bundler.onResolve({ filter: SHARED_LIBRARIES }, ({ kind, path: library }) =>
        kind === 'entry-point'
          ? undefined
          : { path: `bundle:${addBundle(library)}`, external: true, sideEffects: false },
      );
      bundler.onResolve({ filter: /\.ts$/ }, ({ kind, path: specifier, resolveDir }) =>
        kind === 'dynamic-import'
          ? { path: `bundle:${addBundle(path.resolve(resolveDir, specifier))}`, external: true }
          : undefined,
      );
    },
  };
}

/** esbuild escapes strings but not patterns, and one other character makes V8 hold a whole bundle at twice the size. */
function asAscii(code) {
  return code.replace(
    /[\u0080-\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** The package's entry point. It is left readable, since `init` copies it into people's projects. */
async function openCodePlugin() {
  const entryPoints = ['adapters/opencode/plugin/main.ts'];
  return (await build({ ...COMMON, format: 'esm', entryPoints })).outputFiles[0].text;
}

/** Runs the source that words the plugin's launcher and skills. */
async function packageFiles() {
  const { outputFiles } = await build({ ...COMMON, entryPoints: ['src/setup/plugin/package-files.ts'] });
  const module = { exports: {} };
  new Function('module', 'require', outputFiles[0].text)(module, createRequire(import.meta.url));
  return module.exports.packageFiles();
}

async function starter(file, name) {
  const distFromHere = file.includes('/') ? "require('node:path').dirname(__dirname)" : '__dirname';
  // `harn hook NAME` runs at every event, so it skips the CLI.
  const isHook = `process.argv[2] === 'hook' && ${JSON.stringify(hooks)}.includes(process.argv[3])`;
  const bundle = file === 'harn.cjs' ? `${isHook} ? 'hooks-' + process.argv[3] : '${name}'` : `'${name}'`;
  const { outputFiles } = await build({
    ...COMMON,
    // An old Node must get as far as saying that it is too old.
    target: 'node8',
    stdin: {
      contents: `import { loadBundle } from './src/runner/load-bundle.ts'; loadBundle(${distFromHere}, ${bundle});`,
      resolveDir: root,
    },
    plugins: [leanBuiltins],
    define: { BUILD_ID: JSON.stringify(buildId) },
    banner: {
      js: file === 'harn.cjs' ? `#!/usr/bin/env node\n${nodeGuard(`${isHook} ? 0 : 1`)}` : nodeGuard('0'),
    },
  });
  return outputFiles[0].text;
}

/** Code that stops a starter on a Node older than `engines` allows. A hook still exits 0. */
function nodeGuard(exitCode) {
  const [oldest, major, minor] = /(\d+)\.(\d+)/.exec(
    JSON.parse(readFileSync(path.join(root, 'package.json'))).engines.node,
  );
  return `if ((parseInt(process.versions.node) - ${major} || process.versions.node.split('.')[1] - ${minor}) < 0) {
  console.error('harn needs Node ${oldest} or later, and this is ' + process.versions.node + '.');
  process.exit(${exitCode});
}`;
}
