import fs from 'node:fs';
import { expect, test } from 'vitest';
import { scratch } from '../support/index.ts';
import { expectRefusal, LOG } from '../tasks/support.ts';

test("no command writes over the store's records, by name or through a link", () => {
  const box = scratch();
  const { path: capsule } = box.json(['checkpoint', 'Backoff is in']);
  fs.symlinkSync(LOG, box.path('AGENTS.md'));
  for (const args of [['context', '--output', LOG], ['context', '--output', capsule], ['export']])
    expectRefusal(box, args, "among harn's own records");

  const printed = box.harn(['context', '--output', '.harnery/context.json']);
  expect(box.read('.harnery/context.json')).toBe(printed);
});

test("a file in Git's folder is not called a link", () => {
  expectRefusal(scratch(), ['context', '--output', '.git/config'], ".git/config is in Git's own folder.");
});
