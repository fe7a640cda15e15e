import { expect, test } from 'vitest';
import { scratch } from '../support/index.ts';
import { commandLines, hookEntryLines, jsonLines, settingLines } from './surface.ts';

// These files are a promise to programs that were written against a release. `vitest --update` may add lines
// to them. A line that it would change or remove is a break.
test.each([
  ['commands', (box) => commandLines(box).sort()],
  ['json-fields', jsonLines],
  ['settings', settingLines],
  ['hook-entries', hookEntryLines],
])('the released %s are all there', async (name, linesOf) => {
  await expect(`${linesOf(scratch()).join('\n')}\n`).toMatchFileSnapshot(`../fixtures/surface/${name}.txt`);
});
