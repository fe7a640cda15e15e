import path from 'node:path';
import { isExecutable, pathDirectories } from '#base/installation';
import { isInsideProject, type Location } from '#base/project/locate';

/** Whether a portable entry would find harn. It ignores the folders of PATH that are in the project. */
export function isHarnOnPath(location: Location): boolean {
  return pathDirectories().some(
    (directory) => !isInsideProject(location, directory) && isExecutable(path.join(directory, 'harn')),
  );
}
