import assert from 'node:assert/strict';
import fs from 'node:fs';

const TEMPORARY = /\.[a-z]+\.\d+$/;

/** Every capsule is whole and, once seen, never changes. `seen` maps each file to its text. */
export function auditCapsules(box, seen) {
  const files = box.files('.harnery/context').filter((file) => /capsules\/\d+\.json$/.test(file));
  for (const file of new Set([...files, ...seen.keys()])) {
    const text = box.read(file);
    assert.equal(text, seen.get(file) ?? text, `${file} changed`);
    assert.doesNotThrow(() => JSON.parse(text), `${file} is torn`);
    seen.set(file, text);
  }
}

/** What an import acknowledged is recorded, and after one more the session holds each prompt of its transcript once. */
export function auditImport({ box, transcript }, acknowledged) {
  const marksIn = (text) => text.match(/mark-\d+-x/g) ?? [];
  const latest = () => box.capsules().findLast(({ session }) => session.session_id === transcript.id);
  const held = () => marksIn(JSON.stringify(latest()?.work.requests ?? []));
  const lost = acknowledged.filter(({ name, mark }) => name === 'import' && !held().includes(mark));
  assert.deepEqual(lost, [], 'acknowledged imports are missing');
  box.harn(['import', transcript.id]);
  assert.deepEqual(held(), marksIn(box.read(transcript.file)), 'the import differs from its transcript');
}

/** After the faults: the session works, holds all that was acknowledged, and `gc` leaves nothing behind. */
export function auditSession(session, acknowledged) {
  const { box } = session;
  const marksOf = (name) => acknowledged.filter((record) => record.name === name).map(({ mark }) => mark);
  const compactions = box.capsules().filter(({ reason }) => reason === 'pre_compact');
  assert.ok(compactions.length >= marksOf('compaction').length, 'an acknowledged checkpoint is missing');
  const tornLines = Number(/Skipped (\d+)/.exec(session.status().warnings.join())?.[1] ?? 0);

  const temporary = box.files('.harnery').filter((file) => TEMPORARY.test(file));
  // `gc` spares what is under a minute old, since its writer may be running.
  const earlier = new Date(Date.now() - 120_000);
  for (const name of fs.readdirSync(box.path('.harnery'), { recursive: true })) {
    fs.utimesSync(box.path(`.harnery/${name}`), earlier, earlier);
  }
  box.harn(['gc']);
  const leftovers = [...box.files('.harnery'), ...box.files('.git')].filter(
    (file) => TEMPORARY.test(file) || file.endsWith('.lock'),
  );
  assert.deepEqual(leftovers, []);

  assert.match(session.compact(), /^harn: work state saved before compaction/);
  const { work } = box.capsules().at(-1);
  const held = JSON.stringify([work.requests, work.touched_files, work.earlier_reports]);
  const lost = ['prompt', 'edit', 'served', 'note'].flatMap(marksOf).filter((mark) => !held.includes(mark));
  assert.deepEqual(lost, [], 'acknowledged records are missing');

  for (const file of box.files('.harnery')) if (file.endsWith('/state.json')) fs.rmSync(box.path(file));
  session.preCompact();
  assert.deepEqual(box.capsules().at(-1).work, work, 'the cached state differed from the journal');
  assert.doesNotMatch(box.git('status', '--porcelain'), /\.harnery/);
  return { tornLines, temporaryFiles: temporary.length };
}
