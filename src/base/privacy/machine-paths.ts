import { existsSync } from 'node:fs';
import { homeDirectory } from '../settings/home.ts';

const ABSOLUTE_PATH =
  /(?:file:\/\/|(?<![\w.:/~<)\]-]))\/([\w.@+-]{1,64})\/[^\s"'`),;:]*|\b[A-Z]:\\[^\s"'`]+/g;
const BEFORE_ROUTE =
  /(?:\b(?:GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|[Rr]oute|[Ee]ndpoint|URL|[Rr]edirects? to):? |\.(?:get|post|put|patch|route)\(|\b(?:fetch|navigate)\(|\bhref=)["'`]?$/;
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
    .replace(ABSOLUTE_PATH, (found: string, top: string | undefined, at: number, whole: string) => {
      const isRoute = found.startsWith('/') && BEFORE_ROUTE.test(whole.slice(Math.max(0, at - 24), at));
      return top === undefined || (!isRoute && isFolder(top, found))
        ? '[path]'.slice(0, found.length)
        : found;
    });
}

/** `/dev/null` says nothing about the machine, and `/home/feed` or `/media/upload` is a route unless it exists. */
function isFolder(top: string, found: string): boolean {
  if (top === 'dev') return false;
  if (found.startsWith('file:') || (USUAL_ROOT.test(top) && !/^\/(?:home|private)\/[a-z-]+\.?$/.test(found)))
    return true;
  return existsSync(found.split('/', 3).join('/').replace(/\.$/, ''));
}

function shorten(text: string, folder: string, short: string): string {
  const escaped = folder.replace(/[^\w/]/g, '\\$&');
  return text.replace(
    new RegExp(String.raw`(?:file://|(?<![\w./-]))${escaped}(?:(/)|(?![\w-]|\.\w))`, 'g'),
    (_, slash: string | undefined) => (slash && short === '.' ? '' : short + (slash ?? '')),
  );
}
