import fs from 'node:fs';
import path from 'node:path';
import { Script } from 'node:vm';

/** A hash of all bundles, set by the build. V8 itself checks only the length of a cache's source. */
declare const BUILD_ID: string;

const loaded = new Map<string, unknown>();
/** Every bundle's text by file, once one has said that its process outlives upgrades. */
const held = new Map<string, Buffer>();

/**
 * Runs a bundle from `dist/bundles/`, with V8's compiled code from an earlier run where there is some.
 * The cache sits beside the code that it was made from, so whoever can write one can already write the other.
 */
export function loadBundle(dist: string, name: string): unknown {
  if (loaded.has(name)) return loaded.get(name);
  const filename = path.join(dist, 'bundles', `${name}.js`);
  const cacheFile = path.join(dist, 'cache', `${name}.${BUILD_ID}.${process.arch}.${process.versions.v8}`);
  const cachedData = fs.existsSync(cacheFile) ? fs.readFileSync(cacheFile) : undefined;
  const script = new Script(held.get(filename)?.toString() ?? fs.readFileSync(filename, 'utf8'), {
    filename,
    cachedData,
  });
  // At exit, the cache also holds the functions that were compiled on first use.
  if (!cachedData) process.once('exit', () => saveCache(cacheFile, script));

  const module = { exports: {} };
  const load = (id: string): unknown =>
    id.startsWith('bundle:') ? loadBundle(dist, id.slice('bundle:'.length)) : require(id);
  script.runInThisContext()(module.exports, load, module, filename, path.dirname(filename));
  loaded.set(name, module.exports);
  if ('outlivesUpgrades' in module.exports) holdBundles(path.dirname(filename));
  return module.exports;
}

function holdBundles(directory: string): void {
  for (const file of fs.readdirSync(directory).map((name) => path.join(directory, name)))
    held.set(file, fs.readFileSync(file));
}

function saveCache(file: string, script: Script): void {
  const temporary = `${file}.${process.pid}`;
  try {
    // Not recursive, which would bring back an installation that was removed meanwhile.
    if (!fs.existsSync(path.dirname(file))) fs.mkdirSync(path.dirname(file));
    fs.accessSync(path.dirname(file), fs.constants.W_OK);
    fs.writeFileSync(temporary, script.createCachedData(), { flush: true });
    fs.renameSync(temporary, file);
  } catch {
    // A read-only installation, or a full disk, only starts more slowly.
    if (fs.existsSync(temporary)) fs.unlinkSync(temporary);
  }
}
