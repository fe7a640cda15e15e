import { withoutMachinePaths } from '#base/privacy/machine-paths';
import { redactStrictly } from '#base/privacy/strict';
import type { Project } from '#base/project/project';
import { oneLine } from '#base/text/quote';

/** One line for a file that gets committed: no secret, and nothing of this machine's folders. */
export function committable(project: Project, text: string): string {
  return withoutMachinePaths(project, oneLine(redactStrictly(project.privacy, text)));
}
