import { withoutMachinePaths } from '#base/privacy/machine-paths';
import { redactStrictly } from '#base/privacy/strict';
import type { Project } from '#base/project/project';
import { codeSpan, oneLine } from '#base/text/quote';

/** A code span, which is left alone, or else what Markdown or a host would act on. */
const MARKUP =
  /(?<![`\\])(`+)(?!`).{1,1000}?(?<!`)\1(?!`)|(?<!\\)\\+(?=[<!`@])|<(?=[a-z/!?])|!(?=\[)|(?<!\S)@[^\s`]+|(?<=[*_~[`\\])@|`/gi;
/** Matches up to where a heading, quote, fence, rule or link definition would open, in a nested list too. */
const BEFORE_BLOCK = /^(?:(?:[-*+]|\d+[.)]) )*?(?=#{1,6}(?: |$)|>|~~~|[-=*_ ]{3,}$|\[[^\]]*\]:)/;

/** One line for a file that gets committed: no secret, and nothing of this machine's folders. */
export function committable(project: Project, text: string): string {
  return withoutMachinePaths(project, oneLine(redactStrictly(project.privacy, text)));
}

/** A line as Markdown in which it stays text: it opens no heading, tag, image or marker, and imports no `@file`. */
export function markdownText(line: string): string {
  const inline = line.replaceAll('<!--', '&lt;!--').replace(MARKUP, (found, fence: string | undefined) => {
    if (fence) return found;
    return /^@./.test(found) ? codeSpan(found) : found.replace(/./g, '\\$&');
  });
  return inline.replace(BEFORE_BLOCK, '$&\\');
}
