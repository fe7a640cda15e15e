import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

const MARK = /\{\{(?:(undo )?([a-z])\|)?(.*?)\}\}/gs;

/**
 * The sessions of one part. A file is named `<language>-<topic>.txt` and its turns are separated by a line `---`.
 * `{{text}}` marks a rule, `{{a|text}}` one that is later reversed, and `{{undo a|text}}` its reversal.
 */
export function readSessions(part) {
  const folder = path.join(import.meta.dirname, part);
  return readdirSync(folder)
    .filter((file) => file.endsWith('.txt'))
    .sort()
    .map((file) => parseSession(file, readFileSync(path.join(folder, file), 'utf8')));
}

export function parseSession(file, source) {
  const marks = [...source.matchAll(MARK)].map(([, undo, letter, text]) => ({ undo, letter, text }));
  const reversalOf = (letter) => marks.find((mark) => mark.undo && mark.letter === letter)?.text;
  return {
    file,
    language: file.split(/[-.]/)[0],
    prompts: source
      .replace(MARK, '$3')
      .split(/^---\r?$/m)
      .map((turn) => turn.trim())
      .filter(Boolean),
    /** What still holds at the end: the rules that were never reversed. */
    rules: marks.filter(({ letter }) => !letter).map(({ text }) => text),
    reversed: marks
      .filter(({ undo, letter }) => letter && !undo)
      .map(({ letter, text }) => ({ rule: text, reversal: reversalOf(letter) })),
  };
}

/** A rule counts only if all of it is there. A violation is a reversed rule shown without its reversal. */
export function grade({ rules, reversed }, quoted) {
  const flat = (text) => text.replace(/\s+/g, ' ').trim();
  const shows = (text) => flat(quoted).includes(flat(text));
  return {
    missed: rules.filter((rule) => !shows(rule)),
    violations: reversed.filter(({ rule, reversal }) => shows(rule) && !shows(reversal)),
  };
}
