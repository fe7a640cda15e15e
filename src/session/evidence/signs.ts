import { rememberLast } from '#base/remember-last';
import { printable } from '#base/text/quote';
import { Search } from '#base/text/search';
import {
  CRASHES,
  DIAGNOSTICS,
  NOT_STARTED,
  type Pattern,
  RUNNER_FAILED,
  TESTS_FAILED,
} from './failure-patterns.ts';
import { ALL_PASSED, STATIC_PASSED, TESTS_PASSED } from './pass-patterns.ts';

/** What one line of output shows. `crash` alone proves little, since passing tests log errors too. */
export type Sign =
  | 'tests failed'
  | 'diagnostic'
  | 'runner failed'
  | 'crash'
  | 'not started'
  | 'tests passed'
  | 'static passed'
  | 'all passed';

export interface SignedLine {
  text: string;
  sign?: Sign;
}

/** Every pattern is tried on a line of at most this length, so the work is linear in the output. */
const MAX_LINE_LENGTH = 400;
/** What monorepo runners and containers put before each line. */
const PREFIX =
  /^(?:\[[\w:@/. -]+\] |\S+[ :](?:test|build|lint|typecheck|check)[\w:-]*: |[a-z][\w.-]* +\| |#\d+ [\d.]+ )\s*/;

/** A line of counts, such as `1 failed, 3 passed in 0.1s` or `12 examples, 0 failures`. */
const COUNTS =
  /^(?:=+ |[✓✔✖✗] )?(?:(?:[\w ]{0,12}[Tt]ests?(?: Files| Suites)?|Errors|Results?|Summary \[.*?\] \d+ tests? run):? +|(?:ok|FAILED) \| )?(\d+ (?:tests? |specs? )?(?:passed|passing|failed|failing|fail|errors?|examples?|runs|tests?|specs?|doctests?|skipped|todo|deselected|xfailed)(?:$|[,;] \d| \| | in \d| \(| =).*)/;

/** A line has the first sign that fits it. */
const SIGNS: [Sign, Pattern[]][] = [
  ['not started', NOT_STARTED],
  ['tests failed', TESTS_FAILED],
  ['diagnostic', DIAGNOSTICS],
  ['runner failed', RUNNER_FAILED],
  ['tests passed', TESTS_PASSED],
  ['static passed', STATIC_PASSED],
  ['all passed', ALL_PASSED],
  ['crash', CRASHES],
];
const COUNTED = [' pass', ' fail', ' error'];

let search: Search<{ rank: number; sign: Sign; pattern: Pattern }> | undefined;

/** The lines of a check's output that are not blank, each with what it shows. A failure's are read again to quote them. */
export const readSigns: (output: string) => readonly SignedLine[] = rememberLast(signedLines);

function signedLines(output: string): SignedLine[] {
  const lines = printable(output)
    .split('\n')
    .map((line) => line.trim().slice(0, MAX_LINE_LENGTH))
    .filter((line) => line !== '');
  const present = [...signSearch().in(lines.join('\n'))].sort((a, b) => a.rank - b.rank);
  const signOf = (line: string): Sign | undefined => {
    const counts = COUNTED.some((word) => line.includes(word)) ? COUNTS.exec(line)?.[1] : undefined;
    if (counts) return signOfCounts(line, counts);
    return present.find(({ pattern }) => fits(pattern, line))?.sign;
  };
  return lines.map((text, index) => {
    // Python's unittest ends in a bare OK, which any `echo` could print too.
    if (text === 'OK' && /^Ran [1-9]\d* tests? in /.test(lines[index - 1] ?? ''))
      return { text, sign: 'tests passed' };
    const bare = withoutPrefix(text);
    return { text, sign: signOf(text) ?? (bare === text ? undefined : signOf(bare)) };
  });
}

function signSearch(): NonNullable<typeof search> {
  if (search) return search;
  search = new Search();
  for (const [rank, [sign, patterns]] of SIGNS.entries())
    for (const pattern of patterns) search.add([partOf(pattern)], { rank, sign, pattern });
  return search;
}

function partOf(pattern: Pattern): string {
  return typeof pattern !== 'string' ? pattern[0] : pattern.startsWith('…') ? pattern.slice(1) : pattern;
}

function fits(pattern: Pattern, line: string): boolean {
  if (typeof pattern !== 'string') return line.includes(pattern[0]) && pattern[1].test(line);
  return pattern.startsWith('…') ? line.includes(pattern.slice(1)) : line.startsWith(pattern);
}

export function withoutPrefix(line: string): string {
  const mayHaveOne =
    line.startsWith('[') || line.startsWith('#') || line.includes(': ') || line.includes('| ');
  return mayHaveOne ? line.replace(PREFIX, '') : line;
}

/** Whether the end of an output may hold a test runner's summary. It spares most commands the full reading. */
export function mayHoldSummary(end: string, only?: 'failed'): boolean {
  return (only ? /[1-9]\d* fail|fail +[1-9]|FAIL/ : /pass|fail|PASS|FAIL|^ok\s|^OK/m).test(end);
}

function signOfCounts(line: string, counts: string): Sign | undefined {
  const isOfTests = /pass|fail|example|runs|test|spec| in \d/.test(counts) || line.startsWith('Errors');
  if (/\b[1-9]\d* (?:tests? |specs? )?(?:fail|error)/.test(counts))
    return isOfTests ? 'tests failed' : 'diagnostic';
  if (!isOfTests) return counts.startsWith('0 errors') ? 'static passed' : undefined;
  // A run is counted once, by its line for tests.
  if (/^Test (?:Files|Suites)/.test(line)) return undefined;
  return /\b[1-9]\d* (?:tests? |specs? )?pass|^[1-9].* 0 failures|^0 fail$/.test(counts)
    ? 'tests passed'
    : undefined;
}
