// Bundles the CLI and each hook. Every `import()` in our source becomes a bundle of its own under
// dist/lazy/, so that a process compiles only the code that it runs.
import { chmodSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';

const root = path.resolve(import.meta.dirname, '..');
const dist = path.join(root, 'dist');
const bundles = new Map();

rmSync(dist, { recursive: true, force: true });
bundle(path.join(root, 'src/cli/main.ts'), path.join(dist, 'harn.cjs'));
for (const file of readdirSync(path.join(root, 'hooks'))) {
  bundle(path.join(root, 'hooks', file), path.join(dist, 'hooks', file.replace(/\.ts$/, '.cjs')));
}
// A Map's iterator also visits the lazy bundles that are added while it runs.
for (const pending of bundles.values()) await pending;
chmodSync(path.join(dist, 'harn.cjs'), 0o755);

function bundle(entry, outfile) {
  if (bundles.has(outfile)) return;
  const pending = build({
    absWorkingDir: root,
    entryPoints: [entry],
    outfile,
    bundle: true,
    platform: 'node',
    format: 'cjs',
    target: 'node20.17',
    mainFields: ['module', 'main'],
    supported: { 'dynamic-import': false },
    logLevel: 'warning',
    plugins: [splitLazyImports(outfile)],
  });
  bundles.set(outfile, pending);
}

function splitLazyImports(outfile) {
  return {
    name: 'split-lazy-imports',
    setup(bundler) {
      bundler.onResolve({ filter: /\.ts$/ }, ({ kind, path: specifier, resolveDir }) => {
        if (kind !== 'dynamic-import') return undefined;
        const entry = path.resolve(resolveDir, specifier);
        const name = path.relative(path.join(root, 'src'), entry).split(path.sep).join('-');
        const target = path.join(dist, 'lazy', name.replace(/\.ts$/, '.cjs'));
        bundle(entry, target);
        const relative = path.relative(path.dirname(outfile), target).split(path.sep).join('/');
        return { path: `./${relative}`, external: true };
      });
    },
  };
}
