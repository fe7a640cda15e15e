import { expect, test } from 'vitest';
import { soak } from './soak.ts';

test('kills and failing writes lose nothing that was acknowledged', async () => {
  const figures = await soak({ seed: 1, kills: 25 });
  // The soak throws at a broken promise. These show that it put each to the test.
  for (const figure of ['full', 'read-only', 'acknowledged', 'capsules']) {
    expect(figures[figure], figure).toBeGreaterThan(0);
  }
  expect(figures.kills).toBe(25);
});
