import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { computeDrift } from '../../src/checkout/drift.ts';
import { takeSnapshot } from '../../src/checkout/snapshot.ts';
import { scratch } from '../support/index.ts';
import { openInProcess } from './generators.ts';

const TRACKED = ['a.ts', ' lead ing.ts', 'src/日本語.ts', 'new\nline"'];
const NAMES = [...TRACKED, '-flag', 'deep/er/b.ts'];
const edit = fc.record({
  kind: fc.constantFrom('write', 'write', 'write', 'delete', 'stage', 'touch'),
  name: fc.constantFrom(...NAMES),
  version: fc.nat(2),
});

test('drift agrees with real random edits to a real repository', async () => {
  const box = scratch();
  // All of one size, and different for each file, so that Git sees no renames. Version 0 is the committed one.
  const content = (name, version) => `${NAMES.indexOf(name)} ${version}\n`;
  box.commit('Add files', Object.fromEntries(TRACKED.map((name) => [name, content(name, 0)])));
  const project = await openInProcess(box);
  const committed = (name) => (TRACKED.includes(name) ? content(name, 0) : undefined);
  const onDisk = (name) => (box.exists(name) ? box.read(name) : undefined);
  const index = new Map(NAMES.map((name) => [name, committed(name)]));
  // Never the same time twice: Git itself takes equal size and time for equal content.
  let clock = 0;
  const apply = ({ kind, name, version }) => {
    if (kind === 'write') box.write(name, content(name, version));
    if (kind === 'delete') fs.rmSync(box.path(name), { force: true });
    if (kind === 'touch' && box.exists(name)) fs.utimesSync(box.path(name), ++clock, clock);
    if (kind !== 'stage') return;
    box.git('update-index', '--add', '--remove', '--', name);
    index.set(name, onDisk(name));
  };
  /** The truth, from the files and from what this test staged. Git's status has no part in it. */
  const truth = (name) => ({
    content: onDisk(name),
    staging: [index.get(name) === committed(name), index.get(name) === onDisk(name)].join(),
  });

  const outcomes = new Set();
  let saved = await takeSnapshot(project);
  for (const edits of fc.sample(fc.array(edit, { maxLength: 4 }), { seed: 7, numRuns: 100 })) {
    const before = new Map(NAMES.map((name) => [name, truth(name)]));
    edits.forEach(apply);
    const live = await takeSnapshot(project);
    const drift = await computeDrift(project, saved, live);
    const reported = new Set(drift.files.map(({ path }) => path));
    for (const name of NAMES) {
      const [was, now] = [before.get(name), truth(name)];
      const story = JSON.stringify({ name, was, now, drift });
      if (was.content !== now.content) expect(reported.has(name), story).toBe(true);
      else if (was.staging === now.staging) expect(reported.has(name), story).toBe(false);
    }
    expect(drift.outcome).toBe(reported.size > 0 ? 'changed' : 'same');
    for (const { change } of drift.files) outcomes.add(change);
    saved = live;
  }
  expect([...outcomes].sort()).toEqual(['edited_again', 'new', 'no_longer_changed', 'status_changed']);
});
