import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { trainWeights } from '../../../scripts/words/train.ts';

test('the committed weights are what the committed examples train', () => {
  const committed = readFileSync(new URL('../../../src/session/dialogue/weights.bin', import.meta.url));
  expect(trainWeights().equals(committed), 'Run `node scripts/run-ts.mjs scripts/words/main.ts`').toBe(true);
});
