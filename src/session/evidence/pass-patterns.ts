import type { Pattern } from './failure-patterns.ts';

/** One line for each run of a test runner. */
export const TESTS_PASSED: Pattern[] = [
  ...['# fail 0', 'ℹ fail 0', '…All specs passed!', 'OK (skipped', 'OK (expected', 'OK, but ', 'Passed! '],
  ...[
    'Test Run Successful',
    '100% tests passed',
    'All tests passed (',
    '…: All tests passed!',
    '** TEST SUCCEEDED',
  ],
  ...['[doctest] Status: SUCCESS', 'All tests successful.'],
  ['Test run with ', / passed after /],
  ['ok ', /^ok\s+\S+\s+(?:\(cached\)|[\d.]+s)(?!.*no tests to run)/],
  ['test result: ok.', /^test result: ok\.(?! 0 passed.* [1-9]\d* filtered)/],
  ['OK (', /^OK \([1-9]\d* tests?\b/],
  ['Failures: 0, Errors: 0', /^Tests run: [1-9]\d*, Failures: 0, Errors: 0(?:, Skipped: \d+)?$/],
  ['Test summary: ', /failed: 0/],
  ['[  PASSED  ] ', /\] [1-9]/],
  [', with 0 failures', /^Executed [1-9]/],
  [') FAIL (0)', /^PASS \([1-9]/],
];

export const STATIC_PASSED: Pattern[] = [
  // JavaScript
  ...[
    'Found 0 errors',
    '✔ No ESLint warnings',
    'All matched files use Prettier',
    '✓ built in',
    'svelte-check found 0 errors',
  ],
  ...[
    '✓ Compiled successfully',
    'Compiled successfully',
    '… compiled successfully',
    '…Build success in ',
    '○  (Static) ',
  ],
  ['(0 errors, ', /^✖ \d+ problems? \(0 errors/],
  [' and 0 errors', /^Found \d+ warnings? and/],
  ['Checked ', /^Checked [1-9]\d* files? in .* (?:No fixes applied|Fixed \d)/],
  // Python
  ...[
    'All checks passed!',
    'Success: no issues found',
    'Your code has been rated at 10',
    '… fixed, 0 remaining)',
  ],
  [' already formatted', /^\d+ files? already/],
  [' left unchanged', /^\d+ files? would be left/],
  // Go and Rust
  '0 issues.',
  ['Finished ', /^Finished \S+ (?:profile )?\[/],
  // .NET, Ruby, PHP, C and others
  ...[
    'Build succeeded',
    '0 Error(s)',
    '… inspected, no offenses',
    'Syntax OK',
    '[OK] No errors',
    'No errors found',
  ],
  ...[
    'No syntax errors detected',
    '[100%] Built target',
    '** BUILD SUCCEEDED',
    'Build complete!',
    'No issues found',
  ],
  'Successfully built ',
];

/** What a task runner says when all that it ran has passed. */
export const ALL_PASSED: Pattern[] = [
  ...['BUILD SUCCESS', 'Exited with code 0', 'congratulations :)'],
  [' successful, ', /^Tasks: +(\d+) successful, \1 total/],
  ['nox > Session ', / was successful/],
  ['Successfully ran target', /^NX /],
];
