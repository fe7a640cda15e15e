// biome-ignore-all lint/suspicious/noControlCharactersInRegex: these are what this file removes
const ESCAPE_SEQUENCE = /\x1b\[[0-?]{0,32}[ -/]{0,4}[@-~]|\x1b\][^\x07\x1b\n]{0,512}(?:\x07|\x1b\\)/g;
const LINE_BREAK = /\r\n|[\r\v\f\x85\u2028\u2029]/g;
const CONTROL = /[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u202a-\u202e\u2066-\u2069]/g;
const ROLE_TAG = /<(?=\/?(?:system|user|human|assistant|developer|instructions|local-command|task-notif))/gi;

/** Text that is safe on a terminal: well formed, without escape sequences, with `\n` as its only line break. */
export function printable(text: string): string {
  return withoutControls(text.toWellFormed()).replace(LINE_BREAK, '\n');
}

/** Drops escape sequences and control characters, but not tabs or line breaks. */
export function withoutControls(text: string): string {
  return (text.includes('\x1b') ? text.replace(ESCAPE_SEQUENCE, '') : text).replace(CONTROL, '');
}

/** The user's words. In a briefing nothing else starts a line with `>`. */
export function quoteUser(text: string): string {
  return prefixLines(printable(text), '> ');
}

/** Text from a tool, a file or the agent, which must not pass for a heading or for the user. */
export function quoteData(text: string, indent = ''): string {
  return prefixLines(withoutRoleTags(printable(text)), `${indent}| `);
}

/** Data set inside one of our own lines. */
export function oneLine(text: string): string {
  return withoutRoleTags(printable(text)).replace(/\s+/g, ' ').trim();
}

export function quoteInline(text: string): string {
  return JSON.stringify(oneLine(text));
}

/** A Markdown code span that its content cannot close. */
export function codeSpan(text: string): string {
  const content = oneLine(text);
  const longestRun = (content.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
  const fence = '`'.repeat(longestRun + 1);
  return longestRun === 0 ? fence + content + fence : `${fence} ${content} ${fence}`;
}

/** A file or branch name: bare when it is plain, otherwise escaped and in quotes. */
export function quoteName(name: string): string {
  return /[\s",<>`\x00-\x1f\x7f-\uffff]/.test(name) ? withoutRoleTags(printableJson(name)) : name;
}

/** JSON in which no character can drive a terminal or break a line. */
export function printableJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(
    /[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** One word for a POSIX shell. */
export function shellQuote(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

/** The same, but bare where that is safe. */
export function shellWord(word: string): string {
  return /^[\w@%+:,./-]+$/.test(word) ? word : shellQuote(word);
}

function prefixLines(text: string, prefix: string): string {
  return prefix + text.replaceAll('\n', `\n${prefix}`);
}

function withoutRoleTags(text: string): string {
  return text.replace(ROLE_TAG, '‹');
}
