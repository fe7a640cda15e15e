import fs from 'node:fs';
import path from 'node:path';
import { Script } from 'node:vm';
import { CodeCache } from './code-cache.ts';

const loaded = new Map<string, unknown>();
/** Every bundle's text by file, once one has said that its process outlives upgrades. */
const held = new Map<string, Buffer>();

/** Runs a bundle from `dist/bundles/`, with V8's compiled code from an earlier run where there is some. */
export function loadBundle(dist: string, name: string, cache = new CodeCache(dist)): unknown {
  if (loaded.has(name)) return loaded.get(name);
  const filename = path.join(dist, 'bundles', `${name}.js`);
  const cachedData = cache.read(name);
  const script = new Script(held.get(filename)?.toString() ?? fs.readFileSync(filename, 'utf8'), {
    filename,
    cachedData,
  });
  // At exit, the cache also holds the functions that were compiled on first use.
  if (!cachedData || script.cachedDataRejected) {
    // Past ten listeners Node prints a warning.
    process.setMaxListeners(process.getMaxListeners() + 1);
    process.once('exit', () => cache.save(name, script));
  }

  const module = { exports: {} };
  const load = (id: string): unknown =>
    id.startsWith('bundle:') ? loadBundle(dist, id.slice('bundle:'.length), cache) : require(id);
  script.runInThisContext()(module.exports, load, module, filename, path.dirname(filename));
  loaded.set(name, module.exports);
  if ('outlivesUpgrades' in module.exports) holdBundles(path.dirname(filename));
  return module.exports;
}

function holdBundles(directory: string): void {
  for (const file of fs.readdirSync(directory).map((name) => path.join(directory, name)))
    held.set(file, fs.readFileSync(file));
}
