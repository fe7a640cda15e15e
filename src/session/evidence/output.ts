import { clip } from '#base/text/clip';
import { printable } from '#base/text/quote';
import { readSigns, withoutPrefix } from './signs.ts';

const MAX_LINE_BYTES = 200;
const TELLING_LINES = 4;
const LAST_LINES = 3;

/** Lines that say what went wrong, then lines that only say that something did. Both are for lower case, which compiles faster. */
const CAUSE =
  /\b(?:expected|received|assert\w*|panic(?:ked)?|undefined reference|cannot find|not found)\b|\w(?:error|exception)\b|\berror(?:\[\w+\]| \w+\d)?:|\d:? +error\b|^e {2,}|\.\w+:\d+(?::\d+)?: /;
const VERDICT = /\b(?:fail(?:ed|ures?|ing|s)?|errors?|not ok|fatal)\b|[✗✘✖×●]/;
const NOISE =
  /^(?:at |npm (?:ERR!|error) |[✓✔√]|ok\b|PASS\b|\d*\s*\|)|\b0 (?:[Ff]ail|[Ee]rror)|\bPASSED\b|\.\.\. ok$|^[ -/:-@[-`{-~]*$/;

/** The few lines of a failure that tell its cause, in their order; the last lines where none stands out. */
export function tellingLines(output: string): string[] {
  const signed = readSigns(output).map(({ text, sign }) => ({ text: clip(text, MAX_LINE_BYTES), sign }));
  const lines = signed.map(({ text }) => text);
  const candidates = signed.filter(({ text, sign }) =>
    sign ? !sign.endsWith('passed') : !NOISE.test(withoutPrefix(text)),
  );
  const textsOf = (isWanted: (line: (typeof signed)[number]) => boolean): string[] =>
    candidates.filter(isWanted).map(({ text }) => text);
  const causes = textsOf(
    ({ text, sign }) => sign === 'diagnostic' || (!sign?.endsWith('failed') && tellsCause(text)),
  );
  const failures = textsOf(({ text, sign }) => sign === 'tests failed' && !/^(?:FAIL|=+ \w+ =+)$/.test(text));
  const verdicts = failures.length > 0 ? failures : textsOf(({ text }) => VERDICT.test(text.toLowerCase()));
  // The first verdict usually names the test, and the last with a number gives the totals.
  const totals = verdicts.findLast((line) => /\d+ fail|fail\w*:? +\d/i.test(line)) ?? verdicts.at(-1);
  const ranked = [causes[0], verdicts[0], causes[1], totals, ...causes.slice(2, 4), ...verdicts.slice(1, 4)];
  const chosen = new Set([...new Set(ranked.filter(Boolean))].slice(0, TELLING_LINES));
  if (causes.length + failures.length === 0)
    for (const { text } of candidates.slice(-LAST_LINES)) chosen.add(text);
  return chosen.size > 0 ? inOrder(lines, chosen) : lines.slice(-LAST_LINES);
}

/** For an outcome that is not known: the last lines, after any that look like the cause of a failure. */
export function lastLines(output: string): string[] {
  const lines = splitLines(output);
  const causes = lines.filter((line) => !NOISE.test(line) && tellsCause(line)).slice(0, 2);
  return inOrder(lines, new Set([...causes, ...lines.slice(-LAST_LINES)]));
}

/** Why a command could not start. */
export function complaintLines(output: string): string[] {
  const complaint = readSigns(output).find(({ sign }) => sign === 'not started');
  return complaint ? [clip(complaint.text, MAX_LINE_BYTES)] : splitLines(output).slice(-1);
}

/** What a lasting command made: Git's `[branch commit] subject`, or a link. */
export function resultLines(output: string): string[] {
  return splitLines(output)
    .filter((line) => /^\[.* [0-9a-f]{7,}\] |^https:\/\/\S+$/.test(line))
    .slice(0, 2);
}

function tellsCause(line: string): boolean {
  return CAUSE.test(line.toLowerCase());
}

function splitLines(output: string): string[] {
  return printable(output)
    .split('\n')
    .map((line) => clip(line.trim(), MAX_LINE_BYTES))
    .filter((line) => line !== '');
}

function inOrder(lines: string[], chosen: Set<string | undefined>): string[] {
  return lines.filter((line) => chosen.delete(line));
}
