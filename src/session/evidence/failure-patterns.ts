/**
 * How a line of output is known: by its start; with `…`, by a part of it; or by a part and a pattern. Compiling
 * patterns is most of what reading an output costs, so one is tried only on a line that holds its part.
 */
export type Pattern = string | [part: string, pattern: RegExp];

export const NOT_STARTED: Pattern[] = [
  // Shells
  ...['…command not found', '…is not recognized as ', "…can't cd to "],
  [': not found', /: not found$/],
  ['No such file', /^(?:\S*sh|env|timeout|g?make\S*): /],
  ['no such file', /^(?:\S*sh|\(eval\)|cd)\S*: no such file/],
  ['Permission denied', /^\S*sh: .*Permission denied$/],
  // JavaScript
  ...[
    '…Missing script:',
    '…Script not found "',
    "…Couldn't find a script named",
    "…Couldn't find a package.json",
  ],
  ...['…Could not read package.json', '…ERR_PNPM_NO_', '…could not determine executable', 'requireStack: []'],
  ...['No test files found', 'No tests found', '…Unknown compiler option'],
  ['" not found', /Command ".*" not found/],
  // Python
  ...[
    '…file or directory not found',
    '…Failed to spawn',
    '…unrecognized arguments',
    'no tests ran',
    '…= no tests ran',
  ],
  ['python', /^\S*python[\d.]*: (?:No module named|can't open file)/],
  // Go and Rust
  ...[
    '…go.mod file not found',
    '…find main module',
    '…contain main module',
    '…flag provided but not defined',
  ],
  ...['…could not find `Cargo.toml', 'error: no such command', "error: unexpected argument '"],
  ['directory not found', /^stat /],
  // Java, .NET, Ruby and PHP
  ...['…no POM in this', '…error MSB1003', '…error MSB1009', 'No Rakefile found', 'Could not locate Gemfile'],
  'Could not open input file',
  // Build tools and task runners
  ...['…no makefile found', 'No tests were found', 'No test configuration file', '…No justfile found'],
  ...['…does not contain recipe', '…: unrecognized option', 'error: unknown option'],
  ['No rule to make target', /target [^,]*Stop/],
  ['is not a directory', /^Error: \S+ is not/],
  ['no task ', /no task \S+ found/],
  ['Task ', /Task ['"].*(?:not found|does not exist)/],
];

export const TESTS_FAILED: Pattern[] = [
  ['FAIL', /^FAIL(?:$|:? |\t)|^FAILED(?: \S+::| \(|$)/],
  // JavaScript
  ...['✖ failing tests', '(fail) ', '● Test suite failed'],
  ['not ok ', /^not ok \d(?!.*# (?:TODO|SKIP))/],
  [' fail ', /^[#ℹ] fail +[1-9]/],
  [' cancelled ', /^[#ℹ] cancelled +[1-9]/],
  ['● ', /^● .* › /],
  // Python
  ...['…= FAILURES =', '…= ERRORS ='],
  ['::', /^\S+::\S+ (?:FAILED|ERROR)\b/],
  ['ERROR ', /^ERROR \S+\.py\b/],
  // Go and Rust
  ...['--- FAIL: ', 'test result: FAILED', 'error: test failed', 'error: test run failed', '… ... FAILED'],
  // Java, .NET, Ruby and PHP
  ...['FAILURES!', 'ERRORS!', 'Failed! ', 'Test Run Failed', 'Failed examples:', 'rspec ./'],
  ['Failures: ', /^Tests(?: run)?: \d+,.* Failures: [1-9]/],
  ['Errors: ', /^Tests(?: run)?: \d+,.* Errors: [1-9]/],
  [' completed, ', /^\d+ tests? completed, [1-9]\d* failed/],
  ['Test summary: ', /failed: [1-9]/],
  // C, C++ and others
  ...['[  FAILED  ] ', 'The following tests FAILED', '…Some tests failed', '** TEST FAILED'],
  ['% tests passed, ', /^\d+% tests passed, [1-9]/],
  ['test cases: ', /^(?:\[doctest\] )?test cases: .*\| +[1-9]\d* failed/],
  ['Test run with ', / failed after /],
  ['Executed ', /^Executed \d+ tests?, with [1-9]/],
  [') FAIL (', /^PASS \(\d+\) FAIL \([1-9]/],
  ['overage', / (?:not met|does not meet|not reached)/],
];

/** What compilers, linters and formatters say when they refuse. */
export const DIAGNOSTICS: Pattern[] = [
  // A place in a file, then "error". Go's tests log in the same form.
  ['error', /^(?!\S+_test\.go)\S+[\d)]:? (?:[:-] )?(?:fatal )?error(?: [A-Z]+\d+)?: /],
  ['Found ', /^Found [1-9]\d* errors?\b(?! \(\d+ fixed, 0 remaining)/],
  // JavaScript
  ...[
    'error TS',
    'ESLint found too many',
    'Code style issues found',
    'Failed to compile',
    'error during build',
  ],
  ...[
    '✗ Build failed',
    'x Build failed',
    '✘ [ERROR]',
    '× Some errors were emitted',
    '> Build error occurred',
  ],
  ['  error  ', /^\d+:\d+ +error /],
  ['  Error: ', /^\d+:\d+ +Error: /],
  ['✖ ', /^✖ \d+ problems? \([1-9]/],
  [' compiled with ', / with [1-9]\d* errors?/],
  ['svelte-check found ', /found [1-9]\d* error/],
  [' and ', /^Found \d+ warnings? and [1-9]/],
  // Python
  ['.py:', /^\S+\.py:\d+:\d+: [A-Z]+\d+\b/],
  [' would be reformatted', /^[1-9]/],
  ['.....Failed', /Failed$/],
  // Go and Rust
  ...['error[E', 'error: could not compile', 'error: aborting due', 'Diff in /'],
  ['.go:', /^(?:vet: )?\S+\.go:\d+:\d+: /],
  [' issue', /^[1-9]\d* issues?:$/],
  // Java, .NET, Ruby and PHP
  ...['[ERROR] COMPILATION', 'PHP Parse error: ', 'Parse error: ', 'Errors parsing ', 'e: file://'],
  ['[ERROR] Found ', /Found [1-9]/],
  ['FOUND ', /^FOUND [1-9]\d* ERROR/],
  [' Error(s)', /^[1-9]\d* Error/],
  [' inspected, ', /^\d+ files? inspected, [1-9](?!.* corrected)/],
  // C, C++ and shell
  ...['collect2: error', '…undefined reference to '],
  [' SC', /^\^-*\^? SC\d/],
];

/** What a task runner says when something that it ran has failed. */
export const RUNNER_FAILED: Pattern[] = [
  ...['npm ERR!', 'npm error ', 'ELIFECYCLE', 'ERR_PNPM_', 'ERROR  run failed', 'ERROR task failed'],
  ...[
    'ninja: build stopped',
    'rake aborted!',
    'task: Failed to run',
    'error: Recipe ',
    'evaluation failed :(',
  ],
  ...['BUILD FAILURE', 'BUILD FAILED', 'FAILURE: Build', 'Build FAILED', '** BUILD FAILED'],
  ...['[ERROR] Failed to execute goal', 'ERROR: failed to solve', 'ERROR: failed to build'],
  ...['error: failed to run custom build', 'error: failed to parse manifest', '… returned with error code '],
  [': *** ', /^g?make(?:\[\d+\])?: \*\*\* (?!.*ignored)/],
  ['xited with code ', /^(?:error: .*" e|E)xited with code [1-9]/],
  ['Command failed with exit code', /^(?:error )?Command/],
  ['nox > Session ', / failed/],
  ['Running target', /^NX .* failed/],
];

export const CRASHES: Pattern[] = [
  ...[
    'Traceback (most',
    'E   ',
    'panic: ',
    'error: ',
    'Fatal error',
    'PHP Fatal error',
    'Exception in thread',
  ],
  ...['…Segmentation fault', '…(core dumped)'],
  ['Error', /^(?:Uncaught )?[\w.]*Error(?: \[\w+\])?(?::|$)/],
  ['Exception', /^[\w.]*Exception(?::|$)/],
  [' panicked at ', /^thread '/],
];
