import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { agent, scratch } from '../support/index.ts';

/** Hard links, which are quick to make. */
function fill(box, count, nameOf) {
  box.write('../empty', '');
  for (const folder of new Set(
    Array.from({ length: count }, (_, index) => nameOf(index).replace(/[^/]*$/, '')),
  ))
    fs.mkdirSync(box.path(folder), { recursive: true });
  for (let index = 0; index < count; index++) fs.linkSync(box.path('../empty'), box.path(nameOf(index)));
}

describe('too many untracked files', () => {
  test.each([
    ['in one folder', (index) => `data/${index}`, ['data/']],
    ['in a tree', (index) => `data/${index % 300}/${index}`, ['data/']],
    ['among tracked ones', (index) => `logs/${index}`, ['logs/*']],
    ['at the top', (index) => `${index}.log`, ['*']],
    ['in many small folders', (index) => `logs/${index >> 1}/${index}`, ['logs/']],
  ])('%s are named by their folder, and the work beside them is listed', (_, nameOf, folders) => {
    const box = scratch();
    box.commit('Folders', { 'logs/keep': '', 'src/old.ts': '' });
    fill(box, 6000, nameOf);
    box.write('src/new.ts', 'one\n');
    box.write('tools/run.ts', 'one\n');
    const session = agent(box);
    session.shell('npm test');
    session.preCompact();
    const { untracked_files, unlisted_folders } = box.capsules()[0].repo;
    expect(untracked_files.toSorted()).toEqual([...folders, 'src/new.ts', 'tools/run.ts'].sort());
    expect(unlisted_folders).toBe(1);
    expect(box.storedText().length).toBeLessThan(10_000);

    expect(box.harn(['brief'])).toContain('not known');
    box.write('tools/run.ts', 'two\n');
    const briefing = session.finishCompaction();
    expect(briefing).toContain('2 uncommitted files listed, and 1 folder of untracked ones');
    expect(briefing).toMatch(
      /checkpoint\n- tools\/run.ts edited again.*\n- unknown for the files in .*too many to compare$/,
    );
  });

  test('a folder that grows past the limit is not taken for files that are gone, and the command says why', () => {
    const box = scratch();
    box.write('data/first', '');
    const session = agent(box);
    session.preCompact();
    fill(box, 6000, (index) => `data/${index}`);
    expect(session.finishCompaction()).toMatch(
      /checkpoint\n- unknown for the files in data\/, too many to compare$/,
    );
    expect(box.tryHarn(['checkpoint']).stderr).toContain('too many untracked files to list');

    box.write('.harnery.yaml', 'privacy:\n  exclude_paths: ["data/**"]\n');
    expect(session.compact()).not.toContain('data/');
  });

  test('what is ignored inside a new folder does not count', () => {
    const box = scratch();
    box.commit('Ignore', { '.gitignore': 'node_modules/\n' });
    fill(box, 6000, (index) => `app/node_modules/${index % 50}/${index}`);
    fill(box, 150, (index) => `app/src/${index}.ts`);
    expect(box.json(['checkpoint']).file_count).toBe(150);
  });
});

test('none is listed where Git is told to show none, as in a repository of dotfiles', () => {
  const box = scratch();
  box.git('config', 'status.showUntrackedFiles', 'no');
  const session = agent(box);
  session.shell('npm test');
  box.write('Documents/tax-return.pdf', '');
  session.edit('README.md');
  const briefing = session.compact();
  session.harn(['export']);
  expect(box.capsules()[0].repo.changed_files).toEqual(['README.md']);
  expect(briefing + box.storedText() + box.read('AGENTS.md')).not.toContain('tax-return');
});

test('a huge file counts as changed, and Git is not left to compare its lines', () => {
  const box = scratch();
  box.commit('Data', { 'data.csv': 'a\n' });
  box.write('data.csv', 'a,b,c,d\n'.repeat(1_200_000));
  box.write('README.md', 'hello\nagain\n');
  expect(box.tryHarn(['checkpoint']).stderr).toContain('leave out the lines of 1 file over 8');
  expect(box.capsules()[0].repo).toMatchObject({ diff_files: 2, diff_insertions: 1, diff_too_large: 1 });
});
