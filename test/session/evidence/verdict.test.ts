import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { evidence, NONE, verdicts } from './support.ts';

/** What the real tools printed, each after a line with its exit code and command. Stack frames are left out. */
const FOLDER = new URL('../../fixtures/check-output/', import.meta.url);
const captured = fs.readdirSync(FOLDER).flatMap((file) =>
  fs
    .readFileSync(new URL(file, FOLDER), 'utf8')
    .split(/^### /m)
    .slice(1)
    .map((run) => {
      const [, exit, command, output] = /^exit (\d+): (.*)\n([\s\S]*)/.exec(run);
      const truth =
        file === 'not-started.txt' || /Missing script/.test(output)
          ? 'did not run'
          : exit === '0'
            ? 'passed'
            : 'failed';
      return { command, exit: Number(exit), output, truth };
    }),
);
/** These print nothing, or only warnings, when they pass. */
const SILENT = /^(?:tsc|flake8|go vet|gcc|make test)/;

describe.each(captured)('$command, which $truth', ({ command, exit, output, truth }) => {
  test('is read alike with its exit code, behind a pipe and with no exit code', () => {
    const read = truth === 'passed' && SILENT.test(command) ? 'unknown' : truth;
    expect(verdicts(command, exit, output)).toBe(truth);
    expect(verdicts(command, NONE, output)).toBe(read);
    expect(verdicts(`${command} 2>&1 | tail -200`, 0, output)).toBe(read);
  });

  test('is never inverted, wherever its output is cut and whatever is picked from it', () => {
    const all = output.replace(/\n$/, '').split('\n');
    const opposite = truth === 'passed' ? 'failed' : 'passed';
    const said = (filter, kept) => verdicts(`${command} 2>&1 | ${filter}`, 0, `${kept.join('\n')}\n`);
    for (let count = 1; count <= all.length; count++) {
      expect(said(`tail -${count}`, all.slice(-count)), `tail -${count}`).not.toBe(opposite);
      expect(said(`head -${count}`, all.slice(0, count)), `head -${count}`).not.toBe(opposite);
    }
    for (const word of ['pass', 'ok', 'error', 'fail', 'test']) {
      const kept = all.filter((line) => line.toLowerCase().includes(word));
      expect(said(`grep -i ${word}`, kept), `grep ${word}`).not.toBe(opposite);
    }
  });
});

const PASS = '3 passed in 0.10s';
const FAIL = '1 failed, 3 passed in 0.10s';
const TYPE_ERROR = "a.ts(1,1): error TS2304: Cannot find name 'x'.";

test.each([
  ['pytest -q', NONE, '1 failed, 3 passed', 'failed'],
  ['npx tsc --noEmit | tail', 0, '', 'unknown'],
  ['npm run lint 2>&1 | tail', 0, '> app@1.0.0 lint\n> eslint .', 'unknown'],
  ['go build ./...', NONE, '', 'unknown'],
  ['pytest | grep passed', 0, PASS, 'unknown'],
  ['pytest | grep failed', 0, FAIL, 'failed'],
  ['go test ./... | grep -v FAIL', 0, 'ok  \ta\t0.1s', 'unknown'],
  ['go test ./... | grep -v "no test files"', 0, 'ok  \ta\t0.1s', 'passed'],
  ['go test ./... | sed -n /ok/p', 0, 'ok  \ta\t0.1s', 'unknown'],
  ['go test ./... | head -1', 0, 'ok  \ta\t0.1s', 'unknown'],
  ['go test ./... | head -50', 0, 'ok  \ta\t0.1s', 'passed'],
  ['go test -run Gone . | tail', 0, 'ok  \ta\t0.1s [no tests to run]', 'unknown'],
  ['pytest | grep FAILED', 1, '', 'unknown'],
  ['set -o pipefail; pytest | grep FAILED', 1, '', 'unknown'],
  ['set -o pipefail; pytest | tail -1', 1, '', 'failed'],
  ['npm run check | tail', 0, `${TYPE_ERROR}\nTests: 5 passed, 5 total`, 'failed'],
  ['npm test | tail', 0, 'Tests: 5 passed, 5 total\nnpm error Lifecycle script `test` failed', 'failed'],
  ['cargo test', NONE, '    Finished `test` profile [unoptimized] target(s) in 1s', 'unknown'],
  ['cargo build 2>&1 | grep ^error', 0, 'error: expected one of `;`', 'failed'],
  ['npm test | grep -i error', 0, 'error: logged on purpose', 'unknown'],
  ['pytest 2>&1 | Select-Object -Last 20', 0, PASS, 'passed'],
  ['./run-tests.sh', 0, FAIL, 'failed'],
  ['pytest', 0, `${FAIL}\nthat was a fixture\n${PASS}`, 'passed'],
  ['timeout 5 pytest', 124, '...', 'unknown'],
  ['pytest > out.log 2>&1; tail -5 out.log', 0, PASS, 'passed'],
  ['pytest > out.log 2>&1; grep passed out.log', 0, PASS, 'unknown'],
  ['pytest > /dev/null; cat old.log', 0, PASS, 'unknown'],
  ['cat old.log; pytest | tail', 0, `${FAIL}\n${PASS}`, 'unknown'],
  ['pytest | tail; echo "3 passed in 0.10s"', 0, PASS, 'unknown'],
  ['npx tsc && echo CLEAN', NONE, 'CLEAN', 'passed'],
  ['npx tsc | tail && echo CLEAN', NONE, 'CLEAN', 'unknown'],
  ['npx tsc || echo BROKEN', 0, 'BROKEN', 'failed'],
  ['npx tsc; echo "exit: $?"', 0, 'exit: 0', 'passed'],
  ['npx tsc; echo $?', NONE, '2', 'failed'],
  ['npx tsc | tail; echo "exit: $?"', 0, 'exit: 0', 'unknown'],
  // biome-ignore lint/suspicious/noTemplateCurlyInString: this is shell
  ['npx tsc | tail; echo "exit: ${PIPESTATUS[0]}"', 0, 'exit: 0', 'passed'],
  ['if npx tsc; then echo good; else echo bad; fi', 0, 'bad', 'failed'],
  ['npx tsc && pytest | tail', 0, PASS, 'passed'],
  ['npx tsc && pytest', NONE, PASS, 'passed'],
  ['npx tsc && pytest', 1, FAIL, 'passed,failed'],
  ['npx tsc | tail; pytest | tail', 0, PASS, 'unknown,passed'],
  ['npx tsc; pytest | tail', 0, `${TYPE_ERROR}\n${PASS}`, 'failed,passed'],
  ['pytest a | tail; pytest b | tail', 0, PASS, 'unknown'],
  ['pytest && git push', 1, `${PASS}\nerror: failed to push some refs`, 'passed'],
  ['npx tsc && git commit -m x', NONE, '[main 1234abc] x', 'passed'],
  ['npm test && npm run deploy', 1, `${PASS}\nnpm error code 1`, 'unknown'],
  ['npm ci && npm test', 1, 'npm error code ERESOLVE', 'unknown'],
  [
    'make test',
    2,
    'make: pytest: No such file or directory\nmake: *** [Makefile:2: test] Error 127',
    'did not run',
  ],
  ['npm test', 127, 'sh: 1: jest: not found', 'did not run'],
  ['npm test', 1, `sh: 1: convert: not found\n${FAIL}`, 'failed'],
  ['nosuch; npx tsc | tail', 0, 'bash: nosuch: command not found', 'unknown'],
  ['python test_a.py', NONE, 'Traceback (most recent call last):\n  File "a.py"\nKeyError: 1', 'failed'],
  ['python test_a.py', NONE, 'KeyError: handled\nall done', 'unknown'],
  ['./gradlew test | tail', 0, '3 tests completed, 1 failed\nBUILD FAILED in 2s', 'failed'],
  ['./gradlew test | tail', 0, 'BUILD SUCCESSFUL in 2s\n4 actionable tasks: 4 executed', 'passed'],
  ['dotnet test', NONE, 'Failed!  - Failed:     1, Passed:     3, Skipped:     0, Total:     4', 'failed'],
  ['dotnet test', NONE, 'Passed!  - Failed:     0, Passed:     4, Skipped:     0, Total:     4', 'passed'],
  [
    'npx playwright test | tail -2',
    0,
    '    [chromium] › a.spec.ts:3:1 › logs in\n  5 passed (3.1s)\n',
    'unknown',
  ],
  ['npx jest | tail -2', 0, 'Tests:       5 passed, 5 total\nTime: 1 s\n', 'unknown'],
  [
    'pnpm -r test',
    NONE,
    'web test:  Tests  2 passed (2)\napi test:  Tests  1 failed | 4 passed (5)',
    'failed',
  ],
  ['mise run lint | tail', 0, '[lint:go] 0 issues.\nFinished in 3s', 'passed'],
])('%s, exit %s, printing %j: %s', (command, exit, output, expected) => {
  expect(verdicts(command, exit, output)).toBe(expected);
});

test('a failure that was read from the output says so, and quotes the count', () => {
  const output =
    '# tests 30\n# suites 0\n# pass 10\n# fail 20\n# cancelled 0\n# skipped 0\n# todo 0\n# duration_ms 9';
  expect(evidence('npm test 2>&1 | tail -8', 0, output)).toMatchObject([
    { outcome: 'failed', from_output: true, output: ['# fail 20'] },
  ]);
});

test.each([
  [
    'FAIL src/a.test.ts\n  ● adds\n    Expected: 3\n    Received: 4\n    at run (a.js:1:1)',
    ['FAIL src/a.test.ts', 'Expected: 3', 'Received: 4'],
  ],
  [
    'def test_a():\nE       assert 1 == 2\nFAILED tests/a.py::test_a',
    ['E       assert 1 == 2', 'FAILED tests/a.py::test_a'],
  ],
  ['Compiling app\nerror[E0308]: mismatched types\n --> src/main.rs:4:5', ['error[E0308]: mismatched types']],
  [
    '--- FAIL: TestAdd (0.00s)\n    add_test.go:9: got 4, want 3\nFAIL',
    ['--- FAIL: TestAdd (0.00s)', 'add_test.go:9: got 4, want 3'],
  ],
  [
    "\x1b[31msrc/a.ts(3,1): error TS2304: Cannot find name 'x'.\x1b[0m",
    ["src/a.ts(3,1): error TS2304: Cannot find name 'x'."],
  ],
])('finds the telling lines amid noise: %j', (failure, expected) => {
  const noise = (word) => Array.from({ length: 200 }, (_, index) => `${word} ${index}`).join('\n');
  const [{ output }] = evidence(
    'make test',
    1,
    `${noise('✓ handles error')}\n${failure}\n${noise('cleaning up')}`,
  );
  expect(output).toEqual(expect.arrayContaining(expected));
  expect(output.join()).not.toContain('✓');
});
