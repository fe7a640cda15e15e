import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import type { Host } from '#adapters/index';
import type { Fields } from '#adapters/payload';
import { LAUNCHER, PLUGIN_FOLDER, PLUGIN_NAME, readJson } from '#adapters/plugin';
import { distDirectory } from '#base/installation';
import { description, main, name, version as release, type } from '../../../package.json';
import { pluginHooks } from '../hook-command.ts';
import { pluginSkills } from './skills.ts';

export interface Tree {
  version: string;
  /** By path, with `/`. */
  files: Map<string, Buffer>;
}

type Entry = [file: string, content: string | Buffer];

const BUILT = /^(?:(?:bundles|hooks|skills)\/|[^/.]+\.(?:c?js|sh|txt)$)/;
const FIXED: Entry[] = [
  [
    'dist/cache',
    'A host may distrust a plugin whose folder changes. With this file in the way, harn caches its code elsewhere.\n',
  ],
  [
    '.gitignore',
    '# A host installs only what is committed, so no outer rule may hide a file here.\n!*\n.DS_Store\n',
  ],
  ['.gitattributes', '# The shell script does not run with other line endings.\n* -text\n'],
];

/** The marketplace for these hosts, made from this copy of harn. The same copy always gives the same bytes. */
export function pluginTree(hosts: Host[]): Tree {
  const own = [...builtFiles(), ...FIXED].map(
    ([file, content]): Entry => [`${PLUGIN_FOLDER}/${file}`, content],
  );
  const common = [...own, ...hosts.flatMap(hookFiles), ...skillFiles(hosts)];
  // A host may refuse to update a plugin whose version is the same.
  const hash = createHash('sha256');
  for (const [file, content] of [...common, ...manifests(hosts, release)]) hash.update(file).update(content);
  const version = `${release}+${hash.digest('hex').slice(0, 8)}`;
  const files = [...common, ...manifests(hosts, version)];
  return { version, files: new Map(files.map(([file, content]) => [file, Buffer.from(content)])) };
}

/** The version of the plugin in a folder. */
export function versionIn(folder: string): unknown {
  return readJson(folder, 'package.json').version;
}

function builtFiles(): Entry[] {
  const dist = distDirectory();
  return filesBelow(dist)
    .filter((file) => BUILT.test(file))
    .map((file) => [`dist/${file}`, readFileSync(path.join(dist, file))]);
}

export function filesBelow(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map((entry) => path.relative(folder, path.join(entry.parentPath, entry.name)))
    .sort();
}

function hookFiles(host: Host): Entry[] {
  const hooks = host.plugin?.hooks;
  if (!hooks) return [];
  return [[hooks.file, host.wiring.install(undefined, hooks.file, pluginHooks(host, `"${hooks.root}"`))]];
}

function skillFiles(hosts: Host[]): Entry[] {
  const folders = new Set(hosts.flatMap(({ plugin }) => plugin?.skills?.folder ?? []));
  return [...folders].flatMap((folder) => {
    const readers = hosts.filter(({ plugin }) => plugin?.skills?.folder === folder);
    const [root] = readers.flatMap(({ plugin }) => plugin?.skills?.root ?? []);
    const companions = readers.flatMap(({ skills }) => Object.entries(skills.companions ?? {}));
    return pluginSkills(folder, LAUNCHER, root, Object.fromEntries(companions));
  });
}

function manifests(hosts: Host[], version: string): Entry[] {
  const ofHosts = hosts.flatMap(({ id, plugin }) => {
    const server = (root: string): Fields => ({
      command: '/bin/sh',
      args: [`${root}/${LAUNCHER}`, 'mcp', '--adapter', id, '--plugin'],
    });
    return Object.entries(plugin?.manifests({ name: PLUGIN_NAME, version, description }, server) ?? {});
  });
  // With no lockfile beside it, no host installs anything.
  const ofPackage = [`${PLUGIN_FOLDER}/package.json`, { name, version, description, type, main }] as const;
  return [ofPackage, ...ofHosts].map(([file, json]) => [file, `${JSON.stringify(json, null, 2)}\n`]);
}
