import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ADAPTERS } from '../../adapters/index.ts';
import { innerObjects } from '../../adapters/transcripts/document.ts';
import { jsonLines } from '../../adapters/transcripts/lines.ts';
import { shortenStrings } from '../../adapters/transcripts/shorten.ts';
import { parseRecord } from '../../src/base/store/records.ts';
import { EntrySchema } from '../../src/session/journal/entries.ts';
import { applyEntry } from '../../src/session/journal/fold.ts';
import { initialSessionState } from '../../src/session/journal/state.ts';
import { Gathered } from '../../src/session/transcript/gather.ts';
import { Line } from '../../src/session/transcript/line.ts';
import { mergeLines } from '../../src/session/transcript/merge.ts';
import { Reading } from '../../src/session/transcript/reading.ts';
import { scratch } from '../support/index.ts';
import { SAMPLES } from '../support/transcripts.ts';
import { anyJson, openInProcess, places } from './generators.ts';

/** A real transcript with values replaced, and with records dropped, repeated and moved. */
function mangled(samples) {
  const replacements = fc.array(fc.tuple(fc.nat(), anyJson), { maxLength: 60, size: 'max' });
  const moves = fc.array(fc.tuple(fc.nat(), fc.nat(), fc.constantFrom('drop', 'repeat', 'move')), {
    maxLength: 6,
  });
  return fc.tuple(fc.nat(samples.length - 1), replacements, moves).map(([which, replaced, moved]) => {
    const records = structuredClone(samples[which]);
    const all = records.flatMap(places);
    for (const [pick, value] of replaced) {
      const [parent, key] = all[pick % all.length];
      parent[key] = value;
    }
    for (const [from, to, how] of moved) {
      const record = records[from % records.length];
      if (how !== 'repeat') records.splice(from % records.length, 1);
      if (how !== 'drop') records.splice(to % records.length, 0, record);
    }
    return records;
  });
}

test.each(ADAPTERS.filter(({ loadReader }) => loadReader))(
  "$id's reader survives any damage, gives entries that fold, and adds nothing the second time",
  async (adapter) => {
    const project = await openInProcess(scratch());
    const { reader } = await adapter.loadReader();
    const folder = path.join(SAMPLES, adapter.id);
    const read = (name) => [...(reader.records ?? jsonLines)(path.join(folder, name), { offset: 0 })];
    let total = 0;
    const check = async (records) => {
      const reading = new Reading({ adapter, reader: { ...reader, records: () => records }, file: '' });
      const gathered = new Gathered(project, reading.about, Date.now());
      for (const event of reading.ownEvents()) await gathered.add(event);
      const rules = { isWanted: () => true, withdrawnTurns: gathered.withdrawnTurns };
      const state = initialSessionState();
      const journal = mergeLines([], gathered.lines, rules).lines.map((text) => {
        const { record, problem } = parseRecord(text, EntrySchema);
        expect(problem, text).toBeUndefined();
        applyEntry(state, record);
        return new Line(project.store, record, text);
      });
      expect(mergeLines(journal, gathered.lines, rules)).toMatchObject({ added: 0, changed: 0 });
      total += journal.length;
    };
    await fc.assert(fc.asyncProperty(mangled(fs.readdirSync(folder).map(read)), check), {
      seed: 16,
      numRuns: 150,
    });
    expect(total).toBeGreaterThan(300);
  },
);

test('a very long text keeps both its ends, whatever stands at the cuts', () => {
  const unit = fc.string({ unit: fc.constantFrom(...'a "\\\n\u0001é😀'), minLength: 1, maxLength: 5 });
  const check = (repeated, shift) => {
    const text = 'x'.repeat(shift) + repeated.repeat(600_000 / repeated.length);
    const record = JSON.parse(
      shortenStrings(Buffer.from(JSON.stringify({ text, after: '"kept"' }))).toString(),
    );
    expect(record.after).toBe('"kept"');
    expect(record.text.length).toBeLessThan(340_000);
    const [head, tail] = record.text.split('\n[…]\n');
    expect([text.startsWith(head), text.endsWith(tail)]).toEqual([true, true]);
  };
  fc.assert(fc.property(unit, fc.nat(7), check), {
    seed: 16,
    numRuns: 40,
    examples: [
      ['\\', 1],
      ['😀', 2],
    ],
  });
});

test('a file that is cut anywhere gives its whole records, and lines are read on from there', () => {
  const box = scratch({ git: false });
  const file = box.path('transcript');
  // Long enough to cross the chunks in which a file is read.
  const text = fc.tuple(fc.string({ unit: fc.constantFrom(...'{}[]"\\\né😀') }), fc.nat(4000));
  const records = fc.array(
    text.map(([unit, times]) => ({ text: unit.repeat(times) })),
    { maxLength: 6 },
  );
  const check = (whole, share) => {
    const cut = (content) => {
      const bytes = Buffer.from(content);
      fs.writeFileSync(file, bytes.subarray(0, Math.round(bytes.length * share)));
      return () => fs.writeFileSync(file, bytes);
    };
    const position = { offset: 0 };
    const complete = cut(whole.map((record) => `${JSON.stringify(record)}\n`).join(''));
    const first = [...jsonLines(file, position)];
    complete();
    expect([...first, ...jsonLines(file, position)].filter((record) => 'text' in record)).toEqual(whole);

    const completeDocument = cut(JSON.stringify({ messages: whole }, null, 2));
    const some = [...innerObjects(file, { offset: 0 })];
    expect(some).toEqual(whole.slice(0, some.length));
    completeDocument();
    expect([...innerObjects(file, { offset: 0 })]).toEqual(whole);
  };
  fc.assert(
    fc.property(
      records,
      fc.nat(100).map((percent) => percent / 100),
      check,
    ),
    { seed: 16, numRuns: 60 },
  );
});
