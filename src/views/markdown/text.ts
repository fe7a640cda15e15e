import { codeSpan } from '#base/text/quote';

const CODE_SPAN = /(?<![`\\])(`+)(?!`).{1,1000}?(?<!`)\1(?!`)/g;
/** Emphasis and strikethrough. An underscore between letters or digits is neither. */
const EMPHASIS = /\*|(?<![\p{L}\p{N}_])_|_(?![\p{L}\p{N}_])|(?<=.)~/u;
/** What else Markdown or a host would act on: an escape, a tag, an image, a link, an entity or an `@file`. */
const MARKUP =
  /[`*]|\\(?=[!-/:-@[-`{-~]|$)|<(?=[a-z/!?]|[^\s<>@]{1,64}@)|!(?=\[)|(?<=\])\(|&(?=#?\w{1,32};)|(?<=^|[*_~[`\\])@/gi;
/** Matches up to where a heading, quote, fence, rule, list, checkbox or link definition would open. */
const BEFORE_BLOCK =
  /^(?:\d{1,9}(?=[.)](?: |$))|(?=(?:#{1,6}|[-+*])(?: |$)|>|~~~|[-=* ]+$|\[[ xX]\] |\[[^\]]*\]:))/;

/**
 * One line as Markdown that shows as it was typed, but for its own code spans. Agents read the source, so a word such
 * as `__init__.py` becomes a code span, where backslashes would change its spelling.
 */
export function markdownText(line: string): string {
  let text = '';
  let from = 0;
  for (const { 0: span, index } of line.matchAll(CODE_SPAN)) {
    text += plain(line.slice(from, index), from > 0, true) + span;
    from = index + span.length;
  }
  text += plain(line.slice(from), from > 0, false);
  // Not even a code span may hold one of the markers around an exported block.
  return text.replace(/<!--(?= *harn:)/gi, '&lt;!--').replace(BEFORE_BLOCK, '$&\\');
}

/** The text that `markdownText` was given, apart from the code spans that it added. */
export function unescaped(markdown: string): string {
  const escapes = new RegExp(`${CODE_SPAN.source}|\\\\([!-/:-@[-\`{-~])|&lt;`, 'g');
  return markdown.replace(escapes, (found, fence?: string, character?: string) =>
    fence ? found : (character ?? '<'),
  );
}

/** Text outside code spans. A word that touches one cannot become another, since their backticks would join. */
function plain(text: string, followsCode: boolean, precedesCode: boolean): string {
  return text.replace(/\S+/g, (word, start: number) => {
    const touchesCode = (followsCode && start === 0) || (precedesCode && start + word.length === text.length);
    if (
      !touchesCode &&
      /^(?:\*+|_+)$/.test(word) &&
      word.length < 3 &&
      start > 0 &&
      start + word.length < text.length
    )
      return word;
    const hasEmphasis = EMPHASIS.test(word) || (touchesCode && word.includes('~'));
    if (touchesCode || word.includes('`') || !(hasEmphasis || /^@./.test(word))) {
      const escaped = word.replace(MARKUP, '\\$&').replaceAll('\\<!--', '&lt;!--');
      return hasEmphasis ? escaped.replace(/[_~]/g, '\\$&') : escaped;
    }
    const stop = /[,.;:]$/.test(word) ? word.slice(-1) : '';
    return codeSpan(word.slice(0, word.length - stop.length)) + stop;
  });
}
