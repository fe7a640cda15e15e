import path from 'node:path';
import { HarnError } from '#base/errors';
import { projectPath } from '#base/project/locate';
import type { Project } from '#base/project/project';
import { quoteName } from '#base/text/quote';
import type { Sources } from './sources.ts';

/** The file that `--file` means: a path from the working directory, else one from the top, as the graph prints them. */
export function focusedFile(
  { worktree }: Project,
  sources: Sources,
  given: string,
  changed: ReadonlyMap<string, unknown>,
): string {
  const candidates = [process.cwd(), worktree].map((start) =>
    projectPath(worktree, path.resolve(start, given)),
  );
  const file = candidates.find((each) => sources.allows(each) && (sources.isFile(each) || changed.has(each)));
  if (file) return file;
  const [typed = ''] = candidates;
  const cause =
    typed === '' || sources.allows(typed)
      ? 'is not a regular file here, and not one that the task changed'
      : 'is outside the worktree, or excluded from the graph';
  throw new HarnError(
    'unknown_file',
    `${quoteName(given) || '""'} ${cause}. \`harn context --include-graph\` lists the task's files.`,
  );
}
