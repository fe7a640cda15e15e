import { printable } from '#base/text/quote';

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
  /^(?:=+ |[✓✔✖✗] )?(?:(?:[\w ]{0,12}[Tt]ests?(?: Files| Suites)?|Errors|Results?|Summary \[.*?\] \d+ tests? run):? +|(?:ok|FAILED) \| )?(\d+ (?:tests? |specs? )?(?:passed|passing|failed|failing|fail|errors?|examples?|runs|tests?|specs?|doctests?|skipped|deselected|xfailed)(?:$|[,;] \d| \| | in \d| \(| =).*)/;

const PATTERNS: [Sign, RegExp][] = [
  [
    'not started',
    /(?:command not found|: not found)$|^\S+ (?:\d+: )?command not found: |^\S*sh: .*(?:No such file or directory|Permission denied|can't cd to .*)$|\bcd(?::\d+)?: no such file|is not recognized as |^(?:env|timeout): .*No such file|Missing script:|(?:Script|Command) (?:not found "|".*" not found)|Couldn't find a (?:script named|package\.json)|Could not read package\.json|ERR_PNPM_NO_|could not determine executable|No rule to make target [^,]*Stop|no makefile found|could not find `Cargo\.toml|no such (?:sub)?command|go\.mod file not found|(?:find|contain) main module|^\S*python[\d.]*: (?:No module named|can't open file)|Failed to spawn|file or directory not found|unrecognized (?:arguments|option)|[Uu]nknown (?:compiler )?option|unexpected argument '|flag provided but not|no POM in this|MSB100[39]|No Rakefile found|Could not locate Gemfile|Could not open input file|[Nn]o (?:justfile|task \S+) found|does not contain recipe|Task ['"].*(?:not found|does not exist)|^No test(?: file)?s (?:were )?found|^(?:=+ )?no tests ran|^Error: \S+ is not a directory|^g?make\S*: \S+: No such file|^requireStack: \[\]$|^No test configuration file|^stat .*directory not found/,
  ],
  [
    'tests failed',
    /^(?:FAIL(?:$|:? |\t)|--- FAIL: |FAILED(?: \S+::| \(|$)|ERROR \S+\.py\b|\S+::\S+ (?:FAILED|ERROR)\b|not ok \d(?!.*# (?:TODO|SKIP))|[#ℹ] (?:fail|cancelled) +[1-9]|✖ failing tests|\(fail\) |test result: FAILED|test \S+ \.\.\. FAILED|error: test (?:run )?failed|(?:FAILURES|ERRORS)!|Failed! +- |Test Run Failed|\[ +FAILED +\] |The following tests FAILED|\d+% tests passed, [1-9]|Failed examples:|rspec \.\/|Tests(?: run)?: \d+,.* (?:Failures|Errors): [1-9]|\d+ tests completed, [1-9]|=+ (?:FAILURES|ERRORS) =|● .* › |● Test suite failed|Some tests failed|\*\* TEST FAILED|Executed \d+ tests?, with [1-9]|PASS \(\d+\) FAIL \([1-9]|.*(?:[Cc]overage.* (?:not met|does not meet)|Required test coverage .* not reached))/,
  ],
  [
    'diagnostic',
    /^(?:(?!\S+_test\.go)\S+ ?(?:[:-] )?(?:fatal )?error(?: [A-Z]+\d+)?: (?<=\d.{0,30})|error(?: TS\d+|\[E\d+\]):|error: (?:could not compile|aborting due)|(?:vet: )?\S+\.go:\d+:\d+: |\S+\.pyi?:\d+:\d+: [A-Z]+\d+\b|\d+:\d+ +(?:error|Error:) |✖ \d+ problems? \([1-9]|ESLint found too many|Found [1-9]\d* errors?(?! \(\d+ fixed, 0 remaining)|[1-9]\d* issues?:$|\d+ files? inspected, [1-9](?!.*corrected)|FOUND [1-9]\d* ERRORS?|\[ERROR\] (?:Found [1-9]|COMPILATION)|(?:PHP )?Parse error: |Errors parsing |collect2: error|.*undefined reference to |Code style issues found|[1-9]\d* files? would be reformatted|Diff in \/|\^-*\^? SC\d+|Failed to compile|[Ee]rror during build|[✗x] Build failed|.* compiled with [1-9]\d* errors?|e: \S+\.kts?:|[1-9]\d* Error\(s\)|.*\.{5}Failed$|svelte-check found [1-9])/,
  ],
  [
    'runner failed',
    /^(?:npm (?:ERR!|error) |g?make(?:\[\d+\])?: \*\*\* (?!.*ignored)|ninja: build stopped|ERROR task failed|error: (?:script )?".*" exited with code [1-9]|Exited with code [1-9]|(?:error )?Command failed with exit code [1-9]|ELIFECYCLE|ERR_PNPM_|BUILD FAIL(?:URE|ED)|FAILURE: Build|Build FAILED|\*\* BUILD FAILED|\[ERROR\] Failed to execute goal|rake aborted!|error: [Rr]ecipe .* failed|task: Failed to run|ERROR +run failed|ERROR: failed to (?:solve|build)|Script .* returned with error code|evaluation failed :\(|nox > Session \S+ failed|NX +Running target.* failed|error: failed to (?:run custom|parse manifest))/,
  ],
  [
    'tests passed',
    /^(?:ok\s+\S+\s+(?:\(cached\)|[\d.]+s)(?!.*no tests to run)|[#ℹ] fail 0$|test result: ok\.(?! 0 passed.* [1-9]\d* filtered)|OK(?: \([1-9]\d* tests?\b.*| \((?:skipped|expected).*|, but .*)$|Tests run: [1-9]\d*, Failures: 0, Errors: 0(?:, Skipped: \d+)?$|Passed! +- |Test Run Successful|Test summary: total: \d+, failed: 0|\[ +PASSED +\] [1-9]|100% tests passed|(?:[\d:]+ \+\d+: )?All tests passed(?:!| \()|✔ +All specs passed|\*\* TEST SUCCEEDED|Executed [1-9]\d* tests?, with 0 failures|PASS \([1-9]\d*\) FAIL \(0\))/,
  ],
  [
    'static passed',
    /^(?:0 issues\.|All checks passed!|Success: no issues found|Found 0 (?:errors|warnings and 0 errors)|Found \d+ errors? \(\d+ fixed, 0 remaining|✖ \d+ problems? \(0 errors|✔ No ESLint warnings|Checked \d+ files? in .* (?:No fixes applied|Fixed \d+ files?)|All matched files use Prettier|\d+ files? (?:already formatted|would be left unchanged)|\d+ files? inspected, no offenses|\[OK\] No errors|No (?:syntax )?errors (?:found|detected)|Syntax OK|Finished (?:`?\w+`? )(?:profile )?\[|Build succeeded|0 Error\(s\)|\*\* BUILD SUCCEEDED|Build complete!|✓ (?:built in|Compiled successfully)|.*[Cc]ompiled successfully(?: in .*|\.)?$|.*Build success in |\[100%\] Built target|svelte-check found 0 errors|No issues found|Your code has been rated at 10|Successfully built |[○ƒ] +\((?:Static|Dynamic)\) )/,
  ],
  [
    'all passed',
    /^(?:BUILD SUCCESS|Exited with code 0$|Tasks: +(\d+) successful, \1 total|congratulations :\)|nox > Session \S+ was successful|NX +Successfully ran target)/,
  ],
  [
    'crash',
    /^(?:Traceback \(most|(?:Uncaught )?[\w.]*(?:Error|Exception)(?: \[\w+\])?(?::|$)|E {3}|panic: |thread '.*' .*panicked|error: |(?:PHP )?Fatal error|Segmentation fault|Aborted\b|Exception in thread)/,
  ],
];

/** The lines of a check's output that are not blank, each with what it shows. */
export function readSigns(output: string): SignedLine[] {
  const lines = printable(output)
    .split('\n')
    .map((line) => line.trim().slice(0, MAX_LINE_LENGTH))
    .filter((line) => line !== '');
  return lines.map((text, index) => {
    // Python's unittest ends in a bare OK, which any `echo` could print too.
    if (text === 'OK' && /^Ran [1-9]\d* tests? in /.test(lines[index - 1] ?? ''))
      return { text, sign: 'tests passed' };
    const bare = withoutPrefix(text);
    return { text, sign: signOf(text) ?? (bare === text ? undefined : signOf(bare)) };
  });
}

export function withoutPrefix(line: string): string {
  return line.replace(PREFIX, '');
}

/** Whether the end of an output may hold a test runner's summary. It spares most commands the full reading. */
export function mayHoldSummary(end: string, only?: 'failed'): boolean {
  return (only ? /[1-9]\d* fail|fail +[1-9]|FAIL/ : /pass|fail|PASS|FAIL|^ok\s|^OK/m).test(end);
}

function signOf(line: string): Sign | undefined {
  const counts = COUNTS.exec(line)?.[1];
  return counts ? signOfCounts(line, counts) : PATTERNS.find(([, pattern]) => pattern.test(line))?.[0];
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
