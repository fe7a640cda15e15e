import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

const MARK = /\{\{(?:(undo )?([a-z])\|)?(.*?)\}\}/gs;

/**
 * The sessions of one part. A file is named `<language>-<topic>.txt` and its turns are separated by a line `---`.
 * `{{text}}` marks a rule, `{{a|text}}` one that is later reversed, and `{{undo a|text}}` its reversal.
 * A turn may go on with a line `=== reply`, `=== report`, `=== aside`, `=== answer` or `=== refusal` and that text.
 * The last two have the question or the command on their first line.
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
  const turns = source
    .split(/^---\r?$/m)
    .filter((turn) => turn.trim())
    .map(parseTurn);
  return {
    file,
    language: file.split(/[-.]/)[0],
    turns,
    prompts: turns.map(({ prompt }) => prompt),
    /** What still holds at the end: the rules that were never reversed. */
    rules: marks.filter(({ letter }) => !letter).map(({ text }) => text),
    reversed: marks
      .filter(({ undo, letter }) => letter && !undo)
      .map(({ letter, text }) => ({ rule: text, reversal: reversalOf(letter) })),
  };
}

function parseTurn(source) {
  const [prompt, ...rest] = source.replace(MARK, '$3').split(/^=== (\w+)\r?$/m);
  const steps = rest.flatMap((kind, at) => (at % 2 === 0 ? { kind, text: rest[at + 1].trim() } : []));
  return { prompt: prompt.trim(), steps, isMarked: source.includes('{{') };
}

/**
 * The session with its turns spread evenly over `length`. Between them stand unmarked turns: of the other sessions
 * in its language first, then its own, as often as it takes.
 */
export function padded(session, length, all) {
  const others = all.filter(({ language, file }) => language === session.language && file !== session.file);
  const filler = [...others, session]
    .flatMap(({ turns }) => turns.slice(1))
    .filter(({ isMarked }) => !isMarked);
  const share = length / session.turns.length;
  const turns = [];
  let used = 0;
  for (const [at, turn] of session.turns.entries()) {
    // A retraction or an answer stays next to what it refers to.
    const followsOn = at === 0 || session.turns[at - 1].isMarked;
    while (!followsOn && turns.length < Math.floor((at + 1) * share) - 1)
      turns.push(filler[used++ % filler.length]);
    turns.push(turn);
  }
  return { ...session, turns };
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
