import { expect, test } from 'vitest';
import { trainWeights } from '../../scripts/words/train.ts';
import weights from '../../src/words/weights.json';

test('the committed weights are what the committed examples train', () => {
  const trained = trainWeights();
  const stale = Object.keys(trained).filter((head) => trained[head] !== weights[head]);
  expect(stale, 'Run `node scripts/run-ts.mjs scripts/words/main.ts`').toEqual([]);
});
