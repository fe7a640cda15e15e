import { accessSync, constants, statSync } from 'node:fs';
import path from 'node:path';
import { isInsideProject, type Location } from '#base/project/locate';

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
  return pathDirectories()
    .map((directory) => path.join(directory, program))
    .find(isExecutable);
}

/** Whether a portable entry would find harn. It ignores the folders of PATH that are in the project. */
export function isHarnOnPath(location: Location): boolean {
  return pathDirectories().some(
    (directory) => !isInsideProject(location, directory) && isExecutable(path.join(directory, 'harn')),
  );
}

function pathDirectories(): string[] {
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
