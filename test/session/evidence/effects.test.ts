import { expect, test } from 'vitest';
import { done, evidence, NONE } from './support.ts';

const PUSHED = 'To example.com:o/r.git\n   1111111..2222222  main -> main';
const REJECTED = ' ! [rejected]        main -> main (fetch first)\nerror: failed to push some refs';
const SAVED = 'Saved working directory and index state WIP on main: 1111111 Start';
const commit = (id, subject, flags = '') => [
  `git commit ${flags} -m "${subject}"`,
  0,
  `[main ${id}] ${subject}`,
];

test.each([
  [
    `git commit -q -m "$(cat <<'EOF'\nBatch the query\n\nWhy it's so.\nEOF\n)"`,
    0,
    '',
    'committed "Batch the query"',
  ],
  ["git commit -F - <<'EOF'\nBatch the query\nEOF", 0, '', 'committed "Batch the query"'],
  ['git commit -am x && git push', NONE, `[main 2222222] x\n${PUSHED}`, 'committed 2222222 "x"; pushed main'],
  [
    'git commit -am x && git push',
    1,
    `[main 2222222] x\n${REJECTED}`,
    'committed 2222222 "x"; failed: `git push`',
  ],
  ['git commit -am x && git push', 1, 'nothing to commit, working tree clean', 'failed: `git commit -am x`'],
  ['git push 2>&1 | tail -2', 0, REJECTED, 'failed: `git push`'],
  ['git commit -qm x; git log --oneline -1', NONE, '2222222 x', 'committed 2222222 "x"'],
  ['git commit -m x | tail -1', 0, ' 1 file changed, 1 insertion(+)', 'committed "x"'],
  [
    'for n in 1 2; do gh issue close $n; done',
    0,
    '✓ Closed issue #1\n✓ Closed issue #2',
    'closed issue #1, #2',
  ],
  ['mysql app < dump.sql', 0, '', 'ran `mysql app < dump.sql`'],
  ['git push -q', NONE, '', 'outcome unknown: `git push -q`'],
  ['git push', 0, 'Everything up-to-date', ''],
  ['git push -f origin HEAD:feat', 0, '', 'force-pushed feat to origin'],
  ['git push origin --delete old', 0, '', 'deleted old from origin'],
  ['npm test && git push', 1, '1 failed, 3 passed in 1s', ''],
  ['git fetch || git push', 0, '', 'outcome unknown: `git push`'],
  ['git switch -c feat/export', 0, '', 'created branch feat/export'],
  ['git branch spike main', 0, '', 'created branch spike'],
  ['git tag -a v1 -m "First one"', 0, '', 'created tag v1'],
  ['git worktree add -b fix ../fix', 0, '', 'added worktree ../fix on the new branch fix'],
  ['git stash', 0, 'No local changes to save', ''],
  [
    'git stash push -m "half done"',
    0,
    SAVED,
    'stashed uncommitted work as "half done", see `git stash list`',
  ],
  ['git rebase main', NONE, 'Successfully rebased and updated refs/heads/a.', 'rebased onto main'],
  [
    'gh pr create -t "Batch it" -b x',
    NONE,
    'https://github.com/o/r/pull/412',
    'opened pull request #412 "Batch it"',
  ],
  [
    'gh pr create --fill',
    NONE,
    'a pull request for branch "a" into branch "b" already exists:\nhttps://github.com/o/r/pull/4',
    'failed, perhaps part way: `gh pr create --fill`',
  ],
  ['gh issue close 7 --reason completed', 0, '', 'closed issue #7'],
  ['gh pr merge 4 --auto', 0, '', 'turned on auto-merge for pull request #4'],
  ['gh api -X POST repos/o/r/issues/1/labels', 0, '', 'sent POST repos/o/r/issues/1/labels'],
  ['gh api repos/o/r/issues -f title=x', 0, '', 'sent POST repos/o/r/issues'],
  [
    'gh api repos/o/r/pulls -f title=x',
    0,
    '{"html_url":"https://github.com/o/r/pull/12"}',
    'sent POST repos/o/r/pulls (#12)',
  ],
  [
    `gh api graphql -f query='mutation { resolveThread(id: 1) { id } }'`,
    0,
    '',
    'sent mutation resolveThread',
  ],
  ['curl -sXDELETE https://example.com/a?b=1', 0, '', 'sent DELETE https://example.com/a'],
  ['curl -d a=1 -H "A: b" example.com/a', 0, '', 'sent POST example.com/a'],
  ['http PUT example.com/a name=x', 0, '', 'sent PUT example.com/a'],
  [
    'curl -d a=1 example.com | jq .',
    0,
    'curl: (7) Failed to connect',
    'failed, perhaps part way: `curl -d a=1 example.com`',
  ],
  ['npm install -D zod ms', 0, '', 'installed with npm: zod, ms'],
  ['uv pip install httpx', NONE, 'Installed 1 package in 2ms', 'installed with uv: httpx'],
  ['psql -f migrate.sql', 0, '', 'ran `psql -f migrate.sql`'],
  [
    'docker compose exec db psql -c "drop table a"',
    0,
    '',
    'ran `docker compose exec db psql -c "drop table a"`',
  ],
  ['sqlite3 app.db <<EOF\ndelete from a;\nEOF', 0, '', 'ran `sqlite3 app.db`'],
  ['docker run -d --name db postgres', 0, '', 'started container db'],
  ['kubectl apply -f app.yaml', NONE, 'service/web created', 'ran `kubectl apply -f app.yaml`'],
  ['kubectl apply -f app.yaml', 127, 'bash: kubectl: command not found', ''],
  ['aws s3 cp a s3://b/a', 0, '', 'ran `aws s3 cp a s3://b/a`'],
  [
    'tracker create "Fix it"',
    NONE,
    'Created issue: OPS-71',
    'ran `tracker create "Fix it"`, which gave OPS-71',
  ],
  ['cd /other && git commit -m x && git push', 0, '', ''],
  ['git -C /other checkout -b x', 0, '', ''],
  ['(cd /other && git tag a); git tag b', 0, '', 'created tag b'],
  ['cd /other && psql -f a.sql', 0, '', 'ran `psql -f a.sql`'],
])('%j, exit %s, printing %j: %j', (command, exit, output, expected) => {
  expect(done([command, exit, output])).toBe(expected);
});

test.each([
  [
    [
      ['git push', 1, REJECTED],
      ['git push', 0, PUSHED],
      ['git push', 0, PUSHED],
    ],
    'pushed main',
  ],
  [[commit('1111111', 'a'), commit('2222222', 'b', '--amend')], 'amended the last commit, now 2222222 "b"'],
  [
    [commit('1111111', 'a'), commit('2222222', 'b'), ['git reset --soft HEAD~1']],
    'committed 1111111 "a"\nran `git reset --soft HEAD~1`',
  ],
  [[['git stash', 0, SAVED], ['git stash pop']], ''],
  [[['git stash && npm test; git stash pop', 0, SAVED]], ''],
  [[['git stash', 0, SAVED], ['git stash apply']], 'stashed uncommitted work, see `git stash list`'],
  [[['git checkout -b spike'], ['git branch -D spike']], ''],
  [[['git worktree add ../a'], ['git worktree remove ../a/']], ''],
  [[['git merge main', 1, 'CONFLICT (content): a'], ['git merge --abort']], ''],
  [[['npm i a b@2'], ['npm uninstall b']], 'installed with npm: a'],
  [[['docker compose up -d'], ['docker compose down']], ''],
  [[['docker run -d --name db postgres'], ['docker rm -f db']], 'removed container db'],
  [[['kubectl apply -f a.yaml'], ['kubectl delete -f a.yaml']], 'ran `kubectl delete -f a.yaml`'],
  [
    [['gh pr create --fill', 0, 'https://github.com/o/r/pull/4'], ['gh pr merge 4']],
    'merged pull request #4',
  ],
  [[['psql -f seed.sql'], ['psql -f seed.sql']], 'ran `psql -f seed.sql` (2 times)'],
])('what stands of %j: %j', (runs, expected) => {
  expect(done(...runs)).toBe(expected);
});

test('where output is not recorded, it still gives the verdict but no text', () => {
  const output = '3 passed in 1s\n[main 2222222] PRINTED';
  const records = evidence('pytest && git commit -F m', NONE, output, { mayQuote: false });
  expect(records.map(({ outcome }) => outcome)).toEqual(['passed', 'passed']);
  expect(JSON.stringify(records)).not.toMatch(/PRINTED|2222222/);
});
