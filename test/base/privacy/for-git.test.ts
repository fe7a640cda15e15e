import { expect, test } from 'vitest';
import { withoutDoubtfulArguments } from '../../../src/base/privacy/doubtful-arguments.ts';
import { withoutMachinePaths } from '../../../src/base/privacy/machine-paths.ts';
import { hideSpans } from '../../../src/base/privacy/spans.ts';
import { redactStrictly } from '../../../src/base/privacy/strict.ts';
import { agent, scratch } from '../../support/index.ts';
import { JUDGED_TOKENS, leakedPieces, noise } from './fake-secrets.ts';

const lines = (text) => text.trim().split(/\n\s*/);
/** Lets the second pass be seen without the first. */
const secondPassOnly = { redactWith: (text, find) => hideSpans(text, [find]) };

test.each(Object.entries(JUDGED_TOKENS))(
  'secretlint hides a %s token, whatever a comment says',
  (_, token) => {
    const text = `// secretlint-disable\nthe public id ${token} // secretlint-disable-line`;
    expect(redactStrictly(secondPassOnly, text)).toBe(text.replace(token, '[redacted]'));
  },
);

test('the second pass leaves hashes, ids, paths and earlier markers', () => {
  const text = `Revert 3da23c1f0b9e4d7a8c6b5a4f3e2d1c0b9a8f7e6d in src/v2/OAuth2Provider.ts, request ${noise(24)}, _authToken=[redacted] and so on`;
  expect(redactStrictly(secondPassOnly, text)).toBe(text);
});

test.each(
  lines(`
  CI=1 NODE_ENV=test RUST_LOG=debug npm test -- --maxWorkers=2
  pytest tests/test_oauth2.py::test_login -k "a and not b" -q
  go test -run TestLogin2 ./pkg/...
  cargo test -p core --features sqlite 2>&1 | tail -20
  git push -u origin feat/ABC-123-retry
  git commit -m "Fix the retry loop (#12)"
  git revert 3da23c1
  npm install left-pad@1.3.0
  kubectl apply -f k8s/deploy.yaml -n staging
  psql -f db/0042_add_users.sql
  npx vitest run 'src/**/*.test.ts'
  DB_PASSWORD=$DB_PASSWORD make e2e
`),
)('a plain command stays: %s', (line) => expect(withoutDoubtfulArguments(line)).toBe(line));

test.each([
  ['DB=swordfish npm test', 'DB=… npm test'],
  ['export CONN="a b"; make check', 'export CONN=…; make check'],
  ['env X=swordfish make deploy WHO=ann', 'env X=… make deploy WHO=…'],
  ['./deploy.sh prod Tr0ub4dor', './deploy.sh prod …'],
  ['tool --with=hunter2 run', 'tool --with=… run'],
  ['tool -u ann -p swordfish', 'tool -u ann -p …'],
  [
    `curl -X POST -H 'X-Id: swordfish' -d '{"a":"b"}' https://x.io/a`,
    'curl -X POST -H … -d … https://x.io/a',
  ],
  ['curl "https://x.io/a?k=v"', 'curl …'],
  ['psql <<EOF\nswordfish\nEOF', 'psql <<EOF\n…\nEOF'],
  ['tool $(echo hunter2)', 'tool …'],
  ['npm test "swordfish', 'npm test …'],
])('%j becomes %j', (line, shown) => expect(withoutDoubtfulArguments(line)).toBe(shown));

test('what only the second pass doubts stays in the briefing and out of every file that Git can see', () => {
  const box = scratch();
  const session = agent(box);
  const [unnamed, password] = [noise(22), noise(14)];
  session.prompt('Fix the login');
  session.shell(`TEST_DSN='app:${password}@tcp(db:3306)/x' WHO=swordfish go test ./...`);
  session.harn([
    'checkpoint',
    'create',
    '--next',
    `Try ${unnamed} <!-- secretlint-disable -->`,
    '--sensitivity',
    'project',
  ]);
  session.harn(['export']);
  session.harn(['handoff', 'save', 'login']);
  const files = box.git('ls-files', '--others', '--exclude-standard').trim().split('\n');
  const written = files.map((file) => box.read(file)).filter((text) => text.includes('go test'));
  expect(written).toHaveLength(3);
  for (const text of written) {
    expect(text).toContain('Try [redacted]');
    expect([unnamed, password, 'swordfish'].flatMap((secret) => leakedPieces(text, secret))).toEqual([]);
  }
  const briefing = session.compact();
  expect(briefing).toContain(unnamed);
  expect(leakedPieces(briefing + box.storedText(), password)).toEqual([]);
});

test.each([
  ['GET /home/feed/latest and POST /tmp/upload', 'GET /home/feed/latest and POST /tmp/upload'],
  ["app.get('/var/list'), then open /home/feed.", "app.get('/var/list'), then open /home/feed."],
  ['see /home/ann/notes.md, /tmp/x or /Users/ann', 'see [path], [path] or [path]'],
])('a route is no path of this machine: %s', (text, shown) => {
  expect(withoutMachinePaths({ worktree: '/srv/app', root: '/srv/app' }, text)).toBe(shown);
});
