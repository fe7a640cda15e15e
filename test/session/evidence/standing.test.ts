import { expect, test } from 'vitest';
import { standing } from './support.ts';

const isCleared = (failed, passed, output = '') =>
  !standing([failed, 1], [passed, 0, output]).some(({ outcome }) => outcome === 'failed');

test.each([
  ['go test -run TestA ./pkg/', 'go test ./...'],
  ['go test -v -count=1 ./pkg/a', 'go test -race ./pkg/...'],
  ['pytest tests/a.py::test_b -x', 'python -m pytest tests/'],
  ['pytest -k "a and b"', 'uv run pytest -q'],
  ['npx vitest run src/a.test.ts -t adds', 'npx vitest run'],
  ['npx eslint src/a.ts', 'npx eslint .'],
  ['cargo test -p core parser', 'cargo test --workspace'],
  ['mvn test -Dtest=ParserTest', 'mvn -B test'],
  ['./gradlew test --tests Parser', './gradlew clean test'],
  ['dotnet test --filter Name~Parser', 'dotnet test'],
  ['bundle exec rspec spec/a_spec.rb:12', 'bundle exec rspec'],
  ['TEST=a_test.rb rake test', 'rake test'],
])('a failure of %s is cleared by a pass of %s, and not the reverse', (narrow, wide) => {
  expect(isCleared(narrow, wide)).toBe(true);
  expect(isCleared(wide, narrow)).toBe(false);
});

test.each([
  ['go test ./pkg/a', 'go test'],
  ['go test ./pkg/a', 'go test ./pkg/ab/...'],
  ['go test -tags integration ./pkg/', 'go test ./...'],
  ['go test ./pkg/', 'go test -short ./...'],
  ['go vet ./pkg/', 'go test ./...'],
  ['pytest tests/a.py', 'pytest --ignore tests/a.py'],
  ['pytest tests/a.py', 'pytest --lf'],
  ['pytest -k a', 'pytest -k b'],
  ['cargo test', 'cargo test --no-run'],
  ['npm run test:e2e', 'npm test'],
  ['npx tsc -p web', 'npx tsc'],
  ['pnpm --filter api test', 'pnpm --filter web test'],
  ['pnpm --filter api exec vitest', 'pnpm exec vitest'],
])('a failure of %s outlasts a pass of %s', (failed, passed) => {
  expect(isCleared(failed, passed)).toBe(false);
});

test('a task clears what the command that it announces would, also when a pipe later cuts that line off', () => {
  const announced = '> app@1.0.0 test\n> vitest run\n';
  expect(isCleared('npx vitest run a.test.ts', 'npm test', announced)).toBe(true);
  expect(isCleared('npx vitest run a.test.ts', 'npm test', '> vitest run unit/\n')).toBe(false);
  const runs = standing(
    ['npm test', 0, announced],
    ['npx vitest run a.test.ts', 1],
    ['npm test | tail', 0, 'Tests 2 passed (2)'],
  );
  expect(runs.map(({ outcome }) => outcome)).toEqual(['passed']);
});

test('a check that could not start replaces no result, and goes once it has run', () => {
  const missing = ['npm test', 254, 'npm error enoent Could not read package.json'];
  expect(standing(['npm test', 1], missing).map(({ outcome }) => outcome)).toEqual(['failed', 'unknown']);
  expect(standing(missing, ['cd web && npm test']).map(({ outcome }) => outcome)).toEqual(['passed']);
});
