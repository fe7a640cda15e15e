import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sessionFiles } from '../../src/base/store/layout.ts';
import { serialize } from '../../src/base/store/records.ts';
import { openJournal } from '../../src/session/journal/journal.ts';
import { scratch } from '../support/index.ts';
import { openInProcess, recordedEvent } from './generators.ts';

test('folding in steps equals folding at once, wherever a step ends', async () => {
  const project = await openInProcess(scratch({ git: false }));
  const { store } = project;
  const files = sessionFiles(store, 's');
  const event = fc.record({
    entries: recordedEvent(project, { longest: 40_000, most: 40 }),
    agent: fc.constantFrom(undefined, undefined, undefined, 'one', 'two'),
    isTorn: fc.constantFrom(false, false, false, false, true),
  });
  const cuts = fc.array(fc.integer({ min: 0, max: 1000 }), { minLength: 1, maxLength: 6 });
  await fc.assert(
    fc.asyncProperty(fc.array(event, { minLength: 5, maxLength: 25 }), cuts, async (events, thousandths) => {
      store.remove('context');
      const recorded = await Promise.all(events.map(({ entries }) => entries));
      const writes = events.map(({ agent, isTorn }, second) => {
        const at = new Date(second * 1000).toISOString();
        const text = `\n${recorded[second].map((entry) => serialize({ at, agent, ...entry })).join('\n')}\n`;
        return isTorn ? text.slice(0, -9) : text;
      });
      const log = Buffer.from(`${writes.join('')}\n`);
      // By bytes, so that a step may end inside a line or a character.
      const ends = [...thousandths.sort((a, b) => a - b), 1000].map((end) =>
        Math.floor((log.length * end) / 1000),
      );
      for (const end of ends) {
        await store.write(files.journal, log.subarray(0, end), { durable: false });
        await openJournal(store, 's').save();
      }
      const inSteps = openJournal(store, 's');
      expect(JSON.parse(store.read(files.state)).offset, 'the cache is at the end').toBe(log.length);
      store.remove(files.state);
      const atOnce = openJournal(store, 's');
      expect([inSteps.state, inSteps.skipped]).toEqual([atOnce.state, atOnce.skipped]);
      expect(atOnce.skipped.damaged).toBe(events.filter(({ isTorn }) => isTorn).length);
    }),
    { seed: 7, numRuns: 40, endOnFailure: true },
  );
});
