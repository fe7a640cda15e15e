import { loadHosts } from '#adapters/index';
import { planFolder, writeFolder } from './folder.ts';
import { pluginTree } from './tree.ts';

export interface Build {
  directory: string;
  version: string;
  files: number;
  /** Files that were written or removed. */
  changed: number;
}

export async function buildPlugin(directory: string): Promise<Build> {
  const change = planFolder(directory, pluginTree(await loadHosts()));
  writeFolder(change);
  const { tree, toWrite, toRemove } = change;
  return {
    directory,
    version: tree.version,
    files: tree.files.size,
    changed: toWrite.length + toRemove.length,
  };
}
