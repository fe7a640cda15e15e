import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createCheckpoint } from '../../src/capsule/create.ts';
import { fitCapsule } from '../../src/capsule/fit.ts';
import { readCapsule } from '../../src/capsule/read.ts';
import { viewOwnWork, viewWork } from '../../src/recovery/view.ts';
import { appendToJournal } from '../../src/session/journal/append.ts';
import { renderBriefing, renderOwnBriefing } from '../../src/views/briefing/briefing.ts';

import { bytes, scratch } from '../support/index.ts';
import { identifier, openInProcess, recordedEvent, textsUpTo } from './generators.ts';

const changedFiles = fc
  .tuple(textsUpTo(500, 200), fc.constantFrom('modified', 'renamed', 'untracked', 'deleted'), fc.boolean())
  .map(([paths, status, staged]) =>
    paths.map((path) => ({
      path,
      status,
      staged,
      unstaged: true,
      ...(status === 'renamed' && { from: path }),
    })),
  );

test('a capsule is within 32 KiB and a briefing within budget, for any session', async () => {
  const project = await openInProcess(scratch({ git: false }));
  const { store } = project;
  const events = fc.array(recordedEvent(project, { longest: 70_000, most: 120 }), {
    minLength: 4,
    maxLength: 14,
  });
  const budget = fc.oneof(fc.constantFrom(1000, 9500), fc.integer({ min: 1000, max: 9500 }));
  let shedding = 0;
  await fc.assert(
    fc.asyncProperty(events, identifier, changedFiles, budget, async (entries, id, files, maxBytes) => {
      store.remove('context');
      project.settings.briefing.max_bytes = maxBytes;
      const instance = { sessionId: id, adapterId: 'claude-code' };
      await appendToJournal(store, instance, (await Promise.all(entries)).flat());
      const saved = await createCheckpoint(project, instance, {
        reason: 'pre_compact',
        author: 'hook',
        stream: id,
      });
      expect(fs.statSync(saved.path).size).toBeLessThanOrEqual(32_768);
      expect(readCapsule(store, saved.files, 1).capsule).toEqual(saved.capsule);
      expect(bytes(JSON.stringify(fitCapsule(saved.capsule, files)))).toBeLessThanOrEqual(32_768);
      if (Object.keys(saved.capsule.omitted).length > 0) shedding++;

      for (const text of [
        renderOwnBriefing(await viewOwnWork(project, instance), project.settings),
        renderBriefing(await viewWork(project, { checkpoint: saved }, { audience: 'next agent' }), maxBytes),
      ]) {
        expect(bytes(text)).toBeLessThanOrEqual(maxBytes);
        expect(text.isWellFormed()).toBe(true);
      }
    }),
    { seed: 7, numRuns: 40, endOnFailure: true },
  );
  expect(shedding).toBeGreaterThan(10);
});
