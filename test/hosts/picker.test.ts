import { expect, test } from 'vitest';
import { limited } from '../recovery/work/support.ts';
import { scratch } from '../support/index.ts';
import { openTerminal } from './support/terminal.ts';

function twoPiecesOfWork() {
  const box = scratch();
  limited(box, 'retry', 'Add retries to the client');
  limited(box, 'login', 'Add a login page');
  box.program('codex', `printf '%s' "$2" > ../prompt`);
  return box;
}

async function openPicker(box, ...words) {
  const terminal = openTerminal(box, ['harn', 'resume', ...words]);
  await terminal.waitFor(/Add a login page.*stopped by a limit.*Add retries/s);
  return terminal;
}

test('typing narrows the list, and one key continues that work in a host', async () => {
  const box = twoPiecesOfWork();
  const terminal = await openPicker(box);
  terminal.type('client retries');
  await terminal.waitFor(/client retries.*1 match/s);
  terminal.press('Enter');
  await terminal.waitFor(/1 +Codex/);
  terminal.type('1');
  await terminal.waitForExit();
  expect(box.read('../prompt')).toMatch(/^harn: checkpoint .*Add retries to the client/);
  expect(box.read('../prompt')).not.toContain('login page');
});

test('words that match several give the picker too, which can print the briefing', async () => {
  const terminal = await openPicker(twoPiecesOfWork(), 'add');
  terminal.press('Down', 'Enter');
  await terminal.waitFor('Only print');
  terminal.type('p');
  await terminal.waitFor(/harn: checkpoint \w+, "Add retries/);
});

test('Escape changes nothing, and an agent is never asked', async () => {
  const box = twoPiecesOfWork();
  const terminal = await openPicker(box);
  terminal.press('Escape');
  await terminal.waitFor('No work was chosen');
  expect(box.exists('../prompt')).toBe(false);
  await openTerminal(box, ['CODEX_SESSION_ID=next', 'harn', 'resume']).waitFor(
    /harn: checkpoint \w+, "Add a login/,
  );
});
