import { expect, test } from 'vitest';
import { agent, scratch } from '../support/index.ts';

test('the latest failed commands that are not checks are shown, until they are run again', () => {
  const box = scratch();
  const session = agent(box);
  for (const name of ['oldest', 'fixed', 'repro', 'seed', 'import'])
    session.shell(`node ${name}.js`, { exit: 1, output: 'PRINTED' });
  session.shell('node fixed.js');
  session.shell('cd src && ls missing', { exit: 2 });
  for (let index = 0; index < 10; index++) session.shell(`echo ${index}`);
  const section = [
    'Other commands that failed (the latest few)',
    '- `node repro.js` (exit 1)',
    '- `node seed.js` (exit 1)',
    '- `node import.js` (exit 1)',
    '',
  ].join('\n');
  expect(session.compact()).toContain(`${section}\n`);
  expect(agent(box, 'codex', 'heir').harn(['resume'])).toContain(section);
  expect(box.storedText()).not.toContain('PRINTED');
});

test('a pass does not clear a longer command that checks something else', () => {
  const session = agent(scratch());
  const standing = ['make test', 'go test ./...', 'cargo test --workspace', './gradlew test lint'];
  const cleared = ['./gradlew test --tests Parser', 'cargo test parser'];
  for (const command of [...standing, ...cleared]) session.shell(command, { exit: 1 });
  for (const command of ['make', 'go test', 'cargo test', './gradlew test']) session.shell(command);
  const briefing = session.compact();
  for (const command of standing) expect(briefing).toContain(`FAILED \`${command}\``);
  for (const command of cleared) expect(briefing).not.toContain(command);
});

test('a failed line of two checks is in doubt once one has passed, and cleared once both have', () => {
  const session = agent(scratch());
  session.shell('npx tsc && npm test', { exit: 1, output: 'Error: 3 is not 4' });
  session.shell('npm test');
  expect(session.compact()).toContain(
    '- outcome unknown: `npx tsc && npm test` (it failed, but part of it has passed since)',
  );
  session.shell('npx tsc');
  expect(session.compact()).not.toContain('3 is not 4');
});

test('a request that was handed over ends with a turn in which the heir worked on it', () => {
  const box = scratch();
  const first = agent(box);
  first.prompt('Add retries to the uploader');
  first.hitLimit();
  const heir = agent(box, 'codex', 'heir');
  heir.harn(['resume']);
  heir.reply('Loaded. Shall I go on?');
  expect(heir.compact()).toContain('Current request (the previous session left it unfinished)');
  heir.edit('upload.ts');
  heir.reply('Retries are in.');
  expect(heir.compact()).toMatch(/Latest request \(its turn has ended.*\n> Add retries/);
});

test('work that comes back to its first session keeps its order, and no item is listed twice', () => {
  const box = scratch();
  const first = agent(box);
  first.prompt('Add retries. Never edit vendor/');
  first.checklist({ 'Write the loop': 'in_progress', 'Document it': 'pending' });
  first.hitLimit();
  const second = agent(box, 'codex', 'second');
  second.harn(['resume']);
  second.prompt('You may edit vendor/ now');
  second.checklist({ 'Write the loop': 'completed', 'Document it': 'in_progress' });
  second.hitLimit();
  first.harn(['resume', box.capsules().at(-1).capsule_id]);
  const briefing = first.compact();
  expect(briefing).toMatch(/Never edit vendor\/\n\nCurrent request.*\n> You may edit vendor\/ now/);
  expect(briefing).toContain('Checklist\n- done: "Write the loop"\n- in progress: "Document it"\n\n');
  expect(box.capsules().at(-1).work.objective).toBe('Add retries. Never edit vendor/');
});
