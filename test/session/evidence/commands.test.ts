import { expect, test } from 'vitest';
import { commandEvidence } from '../../../src/session/evidence/commands.ts';
import { agent, scratch } from '../../support/index.ts';

// The tables are too long to send through a process each; the tests below them use the built hooks.
const evidence = (command, exitCode = 0, output = '') =>
  commandEvidence(
    { command, exitCode },
    { cwd: '/repo', inProject: (directory) => directory, readOutput: () => output },
  );
const lines = (text) => text.trim().split(/\n\s*/);

test.each(
  lines(`
  npm test
  npm t
  npm run test:unit -- --watch=false
  npm --prefix web run lint
  pnpm --filter api typecheck
  pnpm exec vitest run
  yarn build
  yarn workspace api test
  yarn test list
  yarn prettier --check .
  nix develop .#ci -c pytest
  npm test # not | piped
  bun test
  deno check mod.ts
  npx --yes tsc --noEmit
  npx playwright test
  ./node_modules/.bin/eslint .
  node --test
  npx biome check .
  prettier --check .
  cargo fmt --all -- --check
  CI=1 timeout 60 python3 -m pytest -x tests/
  uv run --with httpx mypy src
  poetry run ruff check .
  python manage.py test
  cargo +nightly clippy --all-targets
  cargo nextest run
  go test ./...
  go vet ./...
  ./gradlew :app:testDebugUnitTest
  ./mvnw -q clean install
  dotnet test
  swift build
  mix test
  bundle exec rspec
  bin/rails test
  vendor/bin/phpunit
  php artisan test
  make
  make -j8
  make -C lib check
  cmake --build build
  just lint
  docker compose exec -T web pytest
  docker build -t app .
  bash -lc "cd api && npm test"
  sudo -u ci env FOO=1 make test
  ./scripts/run-tests.sh
  sh test.sh
  bash .ci/run
  (cd web && npm run build)
  npm test > out.log 2>&1
  set -o pipefail; npm test 2>&1 | tail -5`),
)('a check that passed: %s', (command) => {
  expect(evidence(command)).toMatchObject([{ kind: 'check', outcome: 'passed' }]);
});

test.each(
  lines(`
  npm install jest
  npm ci
  npm run dev
  pip install pytest
  python -m pip install pytest
  sudo apt-get install shellcheck
  cat test.sh
  ls tests/
  grep -rn "npm test" .
  echo "git push"
  git log --grep commit
  git tag --list
  git push --dry-run
  git merge-base main HEAD
  tsc --version
  pytest --collect-only -q
  npx jest --listTests
  cargo test -- --list
  test -f package.json
  go run ./cmd/server
  cargo add test-case
  rails db:migrate:status
  npx prisma migrate status
  npx prettier --write src/parser.test.ts
  yarn prettier --write x.test.ts
  npx prettier@3 --write x.test.ts
  ruff format tests
  uv run ruff format tests
  docker exec web ls tests
  docker logs test
  git tag --sort=-v:refname
  npm version --json
  kubectl apply --dry-run=client -f app.yaml
  mkdir -p build`),
)('neither a check nor lasting: %s', (command) => {
  expect(evidence(command)).toMatchObject([{ kind: 'other', output: [] }]);
});

test.each(
  lines(`
  git commit -am "test: add a check"
  git -C api push origin main
  git tag -a v1 -m "#1"
  npm version patch
  gh pr create --fill
  npm publish
  cargo publish
  npx prisma migrate deploy
  python manage.py migrate
  bin/rails db:migrate
  alembic upgrade head
  npm run db:migrate
  terraform apply -auto-approve
  ./deploy.sh staging`),
)('lasting: %s', (command) => {
  expect(evidence(command)).toMatchObject([{ kind: 'effect', outcome: 'passed' }]);
});

test.each([
  'npm test | tail',
  'npm test || true',
  'npm test; echo done',
  'npm test\nls',
  'npm test #all\nls',
  "#!/bin/sh\n# don't stop\nnpm test -- '#1' | tail",
  'npm test -- Parser#read | tail',
  '(npm test && ls) | cat',
  'true || npm test',
  'echo $(npm test)',
])('exit 0 proves nothing about the check in: %s', (command) => {
  expect(evidence(command)).toMatchObject([
    { kind: 'check', outcome: 'unknown', unknown_because: 'exit_code_hidden' },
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

test('a later pass clears a failure, in another spelling and of a narrower run, but not of another folder', () => {
  const session = agent(scratch());
  session.shell('npm test -- parser', { exit: 1, output: 'Error: narrow' });
  session.shell('npm test', { exit: 1, output: 'Error: wide' });
  session.shell('cd web && npm test', { exit: 1, output: 'Error: web' });
  session.shell('CI=1 npm run test --silent');
  const briefing = session.compact();
  expect(briefing).toContain(
    '- FAILED `cd web && npm test` (exit 1), no edits recorded since\n  | Error: web\n- passed `CI=1',
  );
  expect(briefing).not.toMatch(/narrow|wide/);
});

test('a failed chain is shown with its cause, but its check is not said to be the step that failed', () => {
  const session = agent(scratch());
  session.shell('npm test && git commit -am x', { exit: 1, output: 'Error: 3 is not 4' });
  session.shell('cd web && make test && git push', { exit: 1, output: 'error: failed to push some refs' });
  const briefing = session.compact();
  const rest = '(exit 1; which step failed is not known), no edits recorded since\n  |';
  expect(briefing).toContain(`- FAILED \`npm test && git commit -am x\` ${rest} Error: 3 is not 4`);
  expect(briefing).toContain(`- FAILED \`cd web && make test && git push\` ${rest} error: failed to push`);
});

test('a narrower pass leaves a wider failure standing', () => {
  const session = agent(scratch());
  session.shell('pytest', { exit: 1 });
  session.shell('pytest tests/one.py');
  expect(session.compact()).toContain('- FAILED `pytest` (exit 1)');
});

test('edits after a check are counted, those made through the shell too', () => {
  const box = scratch();
  const session = agent(box);
  session.edit('before.ts');
  session.shell('npm run lint');
  session.edit('after.ts');
  box.write('shell.ts', '');
  expect(session.compact()).toContain('- passed `npm run lint`, but 2 files were edited afterwards');
});

test('an edit that only the journal knows adds to one that only the checkout shows', () => {
  const box = scratch();
  const session = agent(box);
  session.shell('npm run lint');
  session.edit('committed.ts');
  box.commit('Second commit');
  // File times lag the clock by a few milliseconds, so this one must not directly follow the check.
  box.write('shell.ts', '');
  const counted = '- passed `npm run lint`, but 2 files were edited afterwards';
  expect(session.harn(['checkpoint', 'show', '--briefing'])).toContain(counted);
  expect(session.compact()).toContain(counted);
  expect(box.capsules().at(-1).work.commands[0].edited_since).toBe(2);
});

test('a file edited after a check counts once, though it was then renamed or changed through the shell', () => {
  const box = scratch();
  const session = agent(box);
  session.shell('npm run lint');
  session.edit('twice.ts');
  session.edit('old.ts');
  box.write('twice.ts', 'formatted');
  box.run('mv', ['old.ts', 'new.ts']);
  expect(session.compact()).toContain('- passed `npm run lint`, but 2 files were edited afterwards');
});

test('with no exit code, or a hidden one, the briefing says so and shows the last lines', () => {
  const box = scratch();
  const [codex, claude] = [agent(box, 'codex', 'a'), agent(box, 'claude-code', 'b')];
  codex.shell('cargo test', { output: 'one\ntwo\nthree\ntest result: ok' });
  expect(codex.compact()).toMatch(
    /outcome unknown: `cargo test` \(the host gave no exit code\).*\n {2}\| two\n {2}\| three\n {2}\| test result: ok/,
  );
  claude.shell('npm test 2>&1 | tail -1', { output: '2 failing' });
  expect(claude.compact()).toMatch(
    /outcome unknown: .* \(a pipe or a later command hid the exit code\).*\n {2}\| 2 failing/,
  );
});

test("lasting commands and background work are named, and files' contents are never kept", () => {
  const box = scratch();
  const session = agent(box);
  session.shell('git commit -m "Add it"', { output: '[main 3da23c1] Add it\n 1 file changed' });
  session.shell('git push', { exit: 1, output: 'rejected' });
  session.shell('npm run dev', { background: true });
  session.shell('python worker.py > log 2>&1 &');
  session.shell("cat > notes.txt <<'EOF'\nWRITTEN CONTENT\nnpm test\nEOF");
  session.shell('cat notes.txt', { output: 'READ CONTENT' });
  expect(session.compact()).toContain(
    [
      '- already done: `git commit -m "Add it"`',
      '  | [main 3da23c1] Add it',
      '- failed, perhaps part way: `git push` (exit 1)',
      '  | rejected',
      '- started in the background: `npm run dev`',
      '- started in the background: `python worker.py > log 2>&1 &`',
    ].join('\n'),
  );
  expect(box.storedText()).not.toContain('CONTENT');
});
