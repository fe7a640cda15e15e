import { accessSync, constants, statSync } from 'node:fs';
import path from 'node:path';

/** The built files of this copy of harn. `__dirname` is `dist/bundles/`. */
function distDirectory(): string {
  return path.dirname(__dirname);
}

export function cliScript(): string {
  return path.join(distDirectory(), 'harn.cjs');
}

export function hookScript(hook: string): string {
  return path.join(distDirectory(), 'hooks', `${hook}.cjs`);
}

export function findOnPath(program: string): string | undefined {
  const directories = (process.env.PATH ?? '').split(path.delimiter).filter(path.isAbsolute);
  return directories.map((directory) => path.join(directory, program)).find(isExecutable);
}

export function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
