import { accessSync, constants, statSync } from 'node:fs';
import path from 'node:path';

/** The built files of this copy of harn. This code runs from `dist/bundles/`. */
export function distDirectory(): string {
  return path.dirname(import.meta.dirname);
}

export function cliScript(): string {
  return path.join(distDirectory(), 'harn.cjs');
}

export function hookScript(hook: string, dist = distDirectory()): string {
  return path.join(dist, 'hooks', `${hook}.cjs`);
}

export function findOnPath(program: string): string | undefined {
  return pathDirectories()
    .map((directory) => path.join(directory, program))
    .find(isExecutable);
}

export function pathDirectories(): string[] {
  return (process.env.PATH ?? '').split(path.delimiter).filter(path.isAbsolute);
}

export function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
