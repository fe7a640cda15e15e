import { homeDirectory } from '../config/home.ts';
import type { Project } from '../project/project.ts';
import { codeSpan, oneLine } from '../text/quote.ts';

/** Only these, since a route such as `/api/users` looks like a path and is often the point of the sentence. */
const ROOTS = 'home|Users|root|tmp|var|private|opt|usr|etc|mnt|srv|Volumes|nix|workspaces?';
const ABSOLUTE_PATH = new RegExp(
  String.raw`(?:file://|(?<![\w.:/~<)\]-]))/(?:${ROOTS})/[^\s"'\x60),;:]*|\b[A-Z]:\\[^\s"'\x60]+`,
  'g',
);
/** A code span, which is left alone, or else what Markdown or a host would act on. */
const MARKUP =
  /(?<![`\\])(`+)(?!`).{1,1000}?(?<!`)\1(?!`)|\\(?=[<!`])|<(?=[a-z/!?])|!(?=\[)|(?<!\S)@[^\s`]+|`/gi;
const BLOCK_OPENER = /^(?:#{1,6}(?: |$)|>|~~~|[-=*_ ]{3,}$|\[[^\]]*\]:)/;

/** One line for a file that gets committed: no secret, and nothing of this machine's folders. */
export function committable({ privacy, worktree, root }: Project, text: string): string {
  const folders: [string, string][] = [
    [worktree, '.'],
    [root, '.'],
    [homeDirectory(), '~'],
  ];
  return folders
    .filter(([folder]) => folder.length > 1)
    .reduce((line, [folder, short]) => shorten(line, folder, short), oneLine(privacy.redact(text)))
    .replace(ABSOLUTE_PATH, '[path]');
}

/** A line as Markdown in which it stays text: it opens no heading, tag, image or marker, and imports no `@file`. */
export function markdownText(line: string): string {
  const inline = line.replaceAll('<!--', '&lt;!--').replace(MARKUP, (found, fence: string | undefined) => {
    if (fence) return found;
    return found.startsWith('@') ? codeSpan(found) : `\\${found}`;
  });
  return BLOCK_OPENER.test(inline) ? `\\${inline}` : inline;
}

function shorten(line: string, folder: string, short: string): string {
  const escaped = folder.replace(/[^\w/]/g, '\\$&');
  return line.replace(
    new RegExp(String.raw`(?:file://|(?<![\w./-]))${escaped}(?:(/)|(?![\w-]|\.\w))`, 'g'),
    (_, slash: string | undefined) => (slash && short === '.' ? '' : short + (slash ?? '')),
  );
}
