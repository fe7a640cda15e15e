import type { Line } from './line.ts';

/** One turn apart counts for more than any time. */
const TURN = 1e13;

type Test = (recorded: Line, read: Line) => boolean;

/**
 * Finds, for the lines read from a transcript, the journal's lines that tell of the same thing. It goes by content.
 * Turns and times only decide between lines that are alike, since a hook's clock is not the host's.
 */
export function pairLines(journal: Line[], read: Line[]): Map<Line, Line> {
  const pairs = new Map<Line, Line>();
  if (journal.length === 0) return pairs;
  const turns = new Map<Line, number>();
  const taken = new Set<Line>();
  const distance = (a: Line, b: Line): number =>
    Math.abs((turns.get(a) ?? 0) - (turns.get(b) ?? 0)) * TURN + Math.abs(a.time - b.time);

  // A message typed during a turn is recorded when typed and transcribed when read, which shifts one turn.
  const isNear: Test = (a, b) => distance(a, b) < 2 * TURN;
  /** The surest signs come first. */
  const rounds: [keyOf: (line: Line) => string, fits: Test][] = [
    [
      ({ signs, turn }) => `${signs.key} ${turn}`,
      (a, b) => a.turn !== undefined || a.time === b.time || isNear(a, b),
    ],
    [({ signs }) => signs.key, isNear],
    [
      ({ signs }) => signs.looseKey,
      (a, b) =>
        a.signs.lacksSomething || b.signs.lacksSomething
          ? isNear(a, b)
          : !a.startsTurn && distance(a, b) < TURN,
    ],
    // An earlier import has the very same times, whatever its privacy settings were.
    [({ type, time }) => `${type} ${time}`, () => true],
  ];
  for (const isPrompts of [true, false]) {
    const isOpen = (line: Line): boolean =>
      line.startsTurn === isPrompts && !taken.has(line) && !pairs.has(line);
    for (const [keyOf, fits] of rounds) {
      const known = groups(journal.filter(isOpen), keyOf);
      for (const [key, alike] of groups(read.filter(isOpen), keyOf)) {
        const others = known.get(key) ?? [];
        const found =
          others.length < alike.length
            ? nearest(others, alike, distance)
            : nearest(alike, others, distance).map(([a, b]) => [b, a] as const);
        for (const [recorded, line] of found.filter(([a, b]) => fits(a, b))) {
          pairs.set(line, recorded);
          taken.add(recorded);
        }
      }
    }
    if (isPrompts) numberTurns(journal, read, pairs, turns);
  }
  return pairs;
}

/** Gives each line of the shorter list one of the longer, keeping their order. */
function nearest(
  few: Line[],
  many: Line[],
  distance: (a: Line, b: Line) => number,
): (readonly [Line, Line])[] {
  let index = -1;
  return few.flatMap((line, done) => {
    const distanceAt = (at: number): number => distance(line, many[at] ?? line);
    const last = many.length - few.length + done;
    index++;
    while (index < last && distanceAt(index) > 0 && distanceAt(index + 1) <= distanceAt(index)) index++;
    const other = many[index];
    return other ? [[line, other] as const] : [];
  });
}

/** Numbers the transcript's turns, and gives the journal's the same numbers as far as their prompts are paired. */
function numberTurns(journal: Line[], read: Line[], pairs: Map<Line, Line>, turns: Map<Line, number>): void {
  let turn = 0;
  for (const line of read) turns.set(line, line.startsTurn ? ++turn : turn);
  const shared = new Map([...pairs].map(([line, recorded]) => [recorded, turns.get(line) ?? 0]));
  // Either may start in mid-session, so the count runs back from the first turn that they share, or from the end.
  const prompts = journal.filter(({ startsTurn }) => startsTurn);
  const first = prompts.find((line) => shared.has(line));
  turn = first ? (shared.get(first) ?? 0) - prompts.indexOf(first) - 1 : turn - prompts.length;
  for (const line of journal) {
    if (line.startsTurn) turn = shared.get(line) ?? turn + 1;
    turns.set(line, turn);
  }
}

function groups(lines: Line[], keyOf: (line: Line) => string): Map<string, Line[]> {
  const byKey = new Map<string, Line[]>();
  for (const line of lines) {
    const key = keyOf(line);
    const group = byKey.get(key);
    if (group) group.push(line);
    else byKey.set(key, [line]);
  }
  return byKey;
}
