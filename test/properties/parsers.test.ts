import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ADAPTERS } from '../../adapters/index.ts';
import { parseFields } from '../../adapters/payload.ts';
import { resolveSettings } from '../../src/base/settings/resolve.ts';
import { briefingBytes, defaultSettings } from '../../src/base/settings/settings.ts';
import { parseRecord, serialize } from '../../src/base/store/records.ts';
import { CapsuleSchema } from '../../src/capsule/schema.ts';
import { EntrySchema } from '../../src/session/journal/entries.ts';
import { applyEntry } from '../../src/session/journal/fold.ts';
import { initialSessionState, SessionStateSchema } from '../../src/session/journal/state.ts';
import { agent, PACKAGE_ROOT, scratch } from '../support/index.ts';
import { anyJson, recorded as entriesOf, openInProcess, places } from './generators.ts';

/** Any JSON at all, or one of `samples` with any JSON in place of one of its parts, which gets further. */
function mangled(samples) {
  const nearMiss = fc
    .tuple(fc.constantFrom(...samples), fc.nat(), anyJson)
    .map(([sample, pick, replacement]) => {
      const copy = structuredClone(sample);
      const candidates = places(copy);
      const [parent, key] = candidates[pick % candidates.length];
      parent[key] = replacement;
      return copy;
    });
  return fc.oneof(anyJson, { arbitrary: nearMiss, weight: 9 }).map((value) => JSON.stringify(value));
}

const holdsForAll = (texts, check, numRuns = 1500) =>
  fc.assert(
    fc.asyncProperty(texts, async (text) => check(text)),
    { seed: 7, numRuns },
  );

test.each(ADAPTERS)(
  "$id's parser survives any JSON, and what it records can be read back",
  async (adapter) => {
    const project = await openInProcess(scratch({ git: false }));
    const folder = path.join(PACKAGE_ROOT, 'test/fixtures/payloads', adapter.id);
    const payloads = fs
      .readdirSync(folder)
      .map((file) => JSON.parse(fs.readFileSync(path.join(folder, file), 'utf8')));
    let recorded = 0;
    await holdsForAll(mangled(payloads), async (text) => {
      const payload = parseFields(text);
      adapter.readCounters?.([payload], 'id');
      const detail = adapter.parse(payload, {}, { hook: 'post-tool-use', lacks() {} })?.detail;
      if (detail?.type !== 'tool') return;
      for (const entry of await entriesOf(project, detail)) {
        expect(parseRecord(serialize({ at: new Date(0), ...entry }), EntrySchema).problem).toBeUndefined();
        recorded++;
      }
    });
    expect(recorded).toBeGreaterThan(100);
  },
);

test('a stored record of any JSON is either usable or reported', async () => {
  const box = scratch();
  const session = agent(box);
  session.prompt('Fix the parser');
  session.edit('parser.ts');
  session.shell('npm test', { exit: 1, output: 'Error: no' });
  session.checklist({ Parse: 'pending' });
  session.compact();
  await holdsForAll(mangled(box.capsules()), (text) => {
    const { record, problem } = parseRecord(text, CapsuleSchema);
    if (record) expect(new Date(record.created_at).getTime()).not.toBeNaN();
    else expect(['damaged', 'newer']).toContain(problem);
  });

  const journal = box.read(box.files('.harnery').find((file) => file.endsWith('journal.jsonl')));
  const entries = journal.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
  const foldsToValidState = (lines) => {
    const state = initialSessionState();
    for (const { record } of lines.map((line) => parseRecord(line, EntrySchema))) {
      if (record) applyEntry(state, record);
    }
    expect(parseRecord(serialize(state), SessionStateSchema).problem).toBeUndefined();
    // Counting on from it must not stand still.
    expect(Number.isSafeInteger((state.main.checkpoint?.generation ?? 0) + 1)).toBe(true);
  };
  await holdsForAll(fc.array(mangled(entries), { minLength: 10, maxLength: 20 }), foldsToValidState, 300);
  foldsToValidState(entries.map((entry) => JSON.stringify({ ...entry, generation: 1e21 })));
});

test('settings of any JSON are either in force or a problem that names the file', async () => {
  await holdsForAll(
    mangled([defaultSettings()]),
    (text) => {
      const source = { file: 'settings.yaml', bytes: Buffer.from(text), inode: 1 };
      const { settings, problem } = resolveSettings([source], defaultSettings());
      expect(problem ?? 'settings.yaml').toContain('settings.yaml');
      expect(briefingBytes(settings)).toBeGreaterThanOrEqual(1000);
    },
    400,
  );
});
