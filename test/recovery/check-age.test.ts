import fs from 'node:fs';
import { expect, test } from 'vitest';
import { agent, scratch } from '../support/index.ts';

const SAME = 'nothing has changed since';

function project() {
  const box = scratch();
  const session = agent(box);
  for (const file of ['src/a.ts', 'src/b.ts', 'lib/only.ts', 'AGENTS.md']) box.write(file, 'one\n');
  box.write('.gitignore', 'dist/\n');
  box.write('dist/out.js', '');
  box.commit('Add files');
  const sh = (line) => {
    const { status, stdout, stderr } = box.run('/bin/sh', ['-c', line]);
    expect(status, stderr).toBe(0);
    return stdout + stderr;
  };
  const briefing = () => session.harn(['checkpoint', 'show', '--briefing']);
  const age = () => /`.*npm test.*`.*?; (.*)/.exec(briefing())?.[1];
  /** Runs a line, and reports it as the host would. */
  const run = (line) => session.shell(line, { output: sh(line) });
  return { box, session, sh, run, briefing, age };
}

test('a pass holds until anything changes the tree', () => {
  const { session, sh, age } = project();
  const rows = [
    ['cat src/a.ts; git status; echo new > dist/out.js', SAME],
    ['sed -i s/one/two/ src/a.ts && git commit -qam Two', '1 file has changed since (src/a.ts)'],
    [
      'cp -p src/a.ts dist/a; echo six > src/a.ts; touch -r dist/a src/a.ts',
      '1 file has changed since (src/a.ts)',
    ],
    ['git stash -q', '1 file has changed since (src/a.ts)'],
    ['git stash pop -q', '1 file has changed since (src/a.ts)'],
    ['git commit -qam Six', 'HEAD has moved since, but the files are the same'],
    ['rm src/b.ts', '1 file has changed since (src/b.ts)'],
    ['echo new > src/new.ts', '1 file has changed since (src/new.ts)'],
    ['rm src/new.ts', /changed since/],
    ['git rm -qr lib && git commit -qm Gone', './ has changed since (a file was added or removed)'],
    ['git checkout -q HEAD~1 -- lib', '1 file has changed since (lib/only.ts)'],
    ['mkdir src/dist', /not known/],
  ];
  for (const [change, expected] of rows) {
    session.shell('npm test');
    sh(change);
    expect(age(), change).toMatch(expected);
  }
});

test('files that are older than the check are left to Git, whatever it is told to overlook', async () => {
  const { box, session, sh, age } = project();
  const other = scratch();
  sh(`git -c protocol.file.allow=always submodule -q add ${other.path('.')} vendor && git commit -qm Vendor`);
  sh('git config core.trustctime false');
  // The index is compared by whole seconds.
  await new Promise((resolve) => setTimeout(resolve, 1100));
  sh('git update-index --really-refresh; git update-index --assume-unchanged AGENTS.md');
  session.shell('npm test');
  expect(age()).toBe(SAME);
  sh('cp -p src/a.ts dist/a; echo six > src/a.ts; touch -r dist/a src/a.ts; echo two > vendor/README.md');
  box.write('AGENTS.md', 'two\n');
  box.commit('Later', { 'src/b.ts': 'two\n' });
  sh('rm lib/only.ts');
  expect(age()).toMatch(/^5 files have changed since/);
});

test('an edit in a submodule ages a check', () => {
  const { session, sh, age } = project();
  const other = scratch();
  other.write('inner.ts', 'one\n');
  other.commit('Inner');
  sh(`git -c protocol.file.allow=always submodule -q add ${other.path('.')} vendor && git commit -qm Vendor`);
  session.shell('npm test');
  expect(age()).toBe(SAME);
  sh('echo two > vendor/inner.ts');
  expect(age()).toBe('1 file has changed since (vendor/inner.ts)');
});

test('recorded edits count once each, also in a capsule and where Git ignores them, but not outside the project', () => {
  const { box, session, sh, age } = project();
  session.edit('src/a.ts');
  session.shell('npm test');
  session.edit('../plan.md');
  expect(age()).toBe(SAME);
  session.edit('dist/out.js');
  expect(age()).toBe('1 file has changed since (dist/out.js)');
  session.shell('npm test');
  for (const file of ['src/a.ts', 'old.ts', 'src/a.ts']) session.edit(file);
  sh('mv old.ts new.ts; echo new > shell.ts');
  expect(session.compact()).toContain('- passed `npm test`; 3 files have changed since');
  expect(box.capsules().at(-1).work.commands[0].edited_since).toBe(3);
});

test("harn's own writes age no check, and hide no change to the same file", () => {
  const { box, session, sh, age } = project();
  session.shell('npm test');
  for (const args of [['checkpoint'], ['export'], ['export', '--to', 'cursor'], ['handoff', 'save', 'work']])
    session.harn(args);
  expect(box.read('AGENTS.md')).toContain(`passed \`npm test\`; ${SAME}`);
  expect(age()).toBe(SAME);
  sh('echo mine >> AGENTS.md');
  session.harn(['export']);
  expect(age()).toBe('1 file has changed since (AGENTS.md)');
});

test('without proof, whether a check holds is not known', () => {
  const { box, session, age, briefing } = project();
  for (const line of [
    'git stash && npm test; git stash pop',
    'npm test && sed -i s/a/b/ src/a.ts',
    './gen.sh & npm test',
  ]) {
    session.shell(line);
    expect(age(), line).toBe('whether it still holds is not known');
  }
  session.shell('npm test');
  // As if the clock had been a second ahead when the check ran.
  const journal = `.harnery/context/${fs.readdirSync(box.path('.harnery/context'))[0]}/journal.jsonl`;
  box.write(
    journal,
    box.read(journal).replace(/(?<="clock_offset":)\d+/, (offset) => Number(offset) + 1000),
  );
  expect(age()).toContain('not known (the clock was set back)');
  session.shell('npm test');
  box.write('.git/index', 'damaged');
  expect(briefing()).toMatch(/`npm test`; whether it still holds is not known \(git failed/);
});

test('a stash says where it is for as long as it is there', () => {
  const { sh, run, briefing } = project();
  sh('echo two > src/a.ts');
  run('git stash');
  expect(briefing()).toContain('- stashed uncommitted work, still in stash@{0}');
  sh('echo two > src/b.ts; git stash -q');
  expect(briefing()).toContain('still in stash@{1}');
  sh('git stash pop -q "stash@{1}"');
  expect(briefing()).not.toContain('stash');
});

test("a commit brings its files into the session's, goes when it is undone, and is not shown for another repository", () => {
  const { box, session, sh, run, briefing } = project();
  run('sed -i s/one/two/ src/a.ts && git commit -qam "Count on"');
  const other = scratch();
  session.shell(`cd ${other.path('.')} && git commit -m Elsewhere`, { output: '[main 1234567] Elsewhere' });
  const text = session.compact();
  expect(text).toContain(
    `Already done\n- committed ${sh('git rev-parse --short=7 HEAD').trim()} "Count on"\n\n`,
  );
  expect(text).toMatch(/Files you edited.*src\/a\.ts/s);
  expect(box.capsules().at(-1).work.touched_files).toEqual(['src/a.ts']);
  sh('git reset -q HEAD~1');
  expect(briefing()).not.toContain('- committed');
});
