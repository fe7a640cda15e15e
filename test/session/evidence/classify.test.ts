import { expect, test } from 'vitest';
import { evidence, lines, verdicts } from './support.ts';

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
  mise run test
  mise run test:ci
  mise exec node@20 -- npm test
  moon run app:test
  poe lint
  pants test ::
  acme-runner run check
  ./x.py build
  turbo run lint --filter web
  nx run web:test
  npx nx run-many --target=lint
  rake spec
  composer test
  bazel test //...
  rtk pytest -q
  rtk proxy cargo test
  acme-secrets run --config dev -- npm test
  dotenvx run -f .env.test -- vitest run
  flock /tmp/lock make test
  ./scripts/with-db.sh pytest -n 4
  conda run -n app python -m pytest
  docker run --rm -v .:/app node:20 npm test
  .venv/bin/python -m unittest discover
  python -W error tests/test_api.py
  node --import tsx --test src/a.test.ts
  bun run tsc --noEmit
  bunx vitest run
  ruby -Itest test/a_test.rb
  php -l a.php
  g++-12 -Wall a.cc
  go test -count=1 -run TestList ./...
  pytest --dry-run=false
  pytest -k "a << b"
  check() { npm test; }; check
  npm test || exit 1; echo done
  set -e; npm test; echo done
  set -o pipefail; npm test 2>&1 | tail -5`),
)('a check that passed: %s', (command) => {
  expect(evidence(command)).toMatchObject([{ kind: 'check', outcome: 'passed' }]);
});

test.each(
  lines(`
  npm run dev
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
  ship() { git push origin main; }
  function t { npm test; }
  true # npm test && git push
  echo 'npm test; git push'
  echo bash -c "npm test"
  bash -n test.sh
  make -n deploy
  make -kn test
  make --just-print test
  just --dry-run deploy
  just --list
  mise tasks ls
  task -n build
  ./gradlew test -m
  mvn -DdryRun=true release:prepare
  git push -n origin main
  git push -fn
  npm publish --dryRun
  DRY_RUN=1 ./deploy.sh
  helm upgrade app . --dry-run=server
  apt-get -s install jq
  go test -list . ./...
  ctest -N
  dotnet test --list-tests
  npx vitest list
  cargo nextest list
  tox -l
  tsc --showConfig
  eslint --print-config a.js
  pytest -h
  which pytest
  command -v pytest
  man make
  pkill -f jest
  rm -rf build
  cd test
  tail -20 test.log
  rtk cat test
  gh pr checks 12
  gh run view 7 --log
  git check-ignore build
  git stash list
  git branch -vv
  git worktree list
  acme search pytest
  acme --tool pytest
  npm view jest version
  npm run dev -- test
  npm run test:watch
  make clean-build
  cargo run -- test
  cargo run --bin check
  uv run --with pytest python app.py
  python check_balance.py
  node -e "require('jest')"
  docker compose logs test
  kubectl get deploy
  kubectl rollout status deploy/web
  terraform plan
  gh api repos/o/r/pulls
  gh api -X GET search/issues -f q=bug
  gh api graphql -f query='query { viewer { login } }'
  curl -sS https://example.com/health
  curl -G -d q=1 https://example.com/search
  psql -c 'select * from updates'
  cmake -B build
  npx rimraf build
  exit 0; npm test
  mkdir -p build`),
)('neither a check nor lasting: %s', (command) => {
  expect(evidence(command)).toMatchObject([{ kind: 'other', output: [] }]);
});

test.each(
  lines(`
  npm install jest
  npm ci
  python -m pip install pytest
  sudo apt-get install shellcheck
  cargo add test-case
  npm run deploy:test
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
  'pytest -k "a << b"\necho finished',
  'npm test | tail # set -o pipefail',
  '! npm test',
  'if [ -f a ]; then npm test; fi',
])('exit 0 proves nothing about the check in: %s', (command) => {
  expect(evidence(command)).toMatchObject([
    { kind: 'check', outcome: 'unknown', unknown_because: 'exit_code_hidden' },
  ]);
});

test('a here-document is data, unless a shell reads it', () => {
  expect(verdicts("cat > notes.md <<'EOF'\nnpm test\nEOF")).toBe('');
  expect(verdicts("bash <<'EOF'\nnpm test\nEOF")).toBe('passed');
});

test.each([
  ['./go.sh', 'passed'],
  ['python scripts/all.py', 'passed'],
  ['npm run everything', 'passed'],
  ['cat ci.txt', ''],
  ['tail -5 /tmp/run', ''],
  ['gh pr view 12', ''],
  ['git log -1', ''],
  ['curl https://example.com/job/7', ''],
  ['docker logs ci', ''],
  ['tmux capture-pane -p', ''],
  ['./scripts/show-log.sh', ''],
  ['python summarize.py run.log', ''],
  ['python -c "print(open(\'r\').read())"', ''],
])("with a test runner's summary as its output, %s is: %j", (command, expected) => {
  expect(verdicts(command, 0, '....\n4 passed in 0.31s\n')).toBe(expected);
});

test("the setting names a project's own checks by their first words", () => {
  const own = { ownChecks: ['./go.sh', 'just all'] };
  for (const command of ['./go.sh', 'bash go.sh fast', 'CI=1 timeout 9 ./go.sh', 'just all -v'])
    expect(verdicts(command, 1, '', own), command).toBe('failed');
  for (const command of ['cat go.sh', 'just allow', 'just all --dry-run'])
    expect(verdicts(command, 1, '', own), command).toBe('');
  expect(verdicts('./go.sh', 1)).toBe('');
});

test('an unknown program that is given a folder is a check only if its output says so', () => {
  const more = { isFolder: (name) => name === 'test' };
  expect(verdicts('cloc test', 0, 'TypeScript 12 files', more)).toBe('');
  expect(verdicts('acme test', 0, '4 passed in 1s', more)).toBe('passed');
});
