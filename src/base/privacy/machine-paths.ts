import { existsSync } from 'node:fs';
import { homeDirectory } from '../settings/home.ts';

const ABSOLUTE_PATH =
  /(?:file:\/\/|(?<![\w.:/~<)\]-]))\/([\w.@+-]{1,64})\/[^\s"'`),;:]*|\b[A-Z]:\\[^\s"'`]+/g;
const USUAL_ROOT = /^(?:home|Users|root|tmp|var|private|opt|usr|etc|mnt|srv|Volumes|nix|workspaces?)$/;

/**
 * Text for a file that gets committed, with nothing of this machine's folders. A route such as `/api/users` looks
 * like a path and is often the point of the sentence, so it stays. The result is never longer than the text.
 */
export function withoutMachinePaths(
  { worktree, root }: { worktree: string; root: string },
  text: string,
): string {
  const folders: [string, string][] = [
    [worktree, '.'],
    [root, '.'],
    [homeDirectory(), '~'],
  ];
  return folders
    .filter(([folder]) => folder.length > 1 && text.includes(folder))
    .reduce((result, [folder, short]) => shorten(result, folder, short), text)
    .replace(ABSOLUTE_PATH, (found, top: string | undefined) =>
      top === undefined || isTopFolder(top) ? '[path]'.slice(0, found.length) : found,
    );
}

/** `/dev/null` says nothing about the machine. */
function isTopFolder(name: string): boolean {
  return USUAL_ROOT.test(name) || (name !== 'dev' && existsSync(`/${name}`));
}

function shorten(text: string, folder: string, short: string): string {
  const escaped = folder.replace(/[^\w/]/g, '\\$&');
  return text.replace(
    new RegExp(String.raw`(?:file://|(?<![\w./-]))${escaped}(?:(/)|(?![\w-]|\.\w))`, 'g'),
    (_, slash: string | undefined) => (slash && short === '.' ? '' : short + (slash ?? '')),
  );
}
