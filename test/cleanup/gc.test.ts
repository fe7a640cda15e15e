import fs from 'node:fs';
import { expect, test } from 'vitest';
import { agent, scratch } from '../support/index.ts';
import { backdate, DAY, diskUsage, folderOf, generations, hashOf } from './old-store.ts';

function finished(box, id, compactions = 0) {
  const session = agent(box, 'claude-code', id);
  for (let round = 0; round < compactions; round++) session.preCompact();
  session.prompt(`the work of ${id}`);
  session.end();
  return session;
}

function pad(box, file, kilobytes) {
  fs.appendFileSync(box.path(file), '\n'.repeat(kilobytes * 1024));
}

test('with no store, gc says so and makes none', () => {
  const box = scratch();
  expect(box.harn(['gc'])).toContain('stored nothing here');
  expect(box.exists('.harnery')).toBe(false);
});

test('old automatic records go; written checkpoints, live sessions and each stream’s latest stay', () => {
  const box = scratch();
  finished(box, 'plain', 1);
  const author = agent(box, 'claude-code', 'author');
  author.harn(['checkpoint', 'create', 'by hand']);
  finished(box, 'author');
  const live = agent(box, 'codex', 'live');
  live.prompt('still going');
  live.preCompact();
  finished(box, 'latest-of-main', 1);
  box.git('switch', '-qc', 'side');
  finished(box, 'latest-of-side');
  box.write('.harnery/logs/harn.1.log', 'old\n');
  for (const name of ['context', 'logs']) backdate(box, `.harnery/${name}`, 31 * DAY);

  const before = box.storedText();
  const planned = box.json(['gc', '--dry-run']);
  expect(box.harn(['gc', '--dry-run'])).toMatch(/^Would remove \d+ KB:.*nothing was removed/s);
  expect(box.storedText()).toBe(before);
  expect(box.json(['gc'])).toMatchObject({ dry_run: false, removed: planned.removed });

  expect(box.exists(folderOf('plain'))).toBe(false);
  expect(box.files(folderOf('author'))).toEqual([
    `${folderOf('author')}/attachments/000001/manifest.json`,
    `${folderOf('author')}/capsules/000001.json`,
  ]);
  expect(live.status().generation).toBe(1);
  expect(box.read(`${folderOf('live')}/journal.jsonl`)).toContain('still going');
  expect(generations(box, 'latest-of-main')).toEqual([2]);
  expect(box.exists('.harnery/logs/harn.1.log')).toBe(false);
  expect(box.read(`.harnery/streams/${hashOf('main')}.jsonl`)).not.toContain(hashOf('plain'));
  expect(box.harn(['resume'], { env: { CLAUDE_CODE_SESSION_ID: 'heir' } })).toContain(
    'the work of latest-of-side',
  );
  expect(box.harn(['gc'])).toContain('Nothing to prune.');
});

test('a stream’s latest stays even if its index is lost', () => {
  const box = scratch();
  finished(box, 'first');
  finished(box, 'second');
  fs.rmSync(box.path('.harnery/streams'), { recursive: true });
  backdate(box, '.harnery', 40 * DAY);
  box.harn(['gc']);
  expect(box.capsules().map(({ session }) => session.session_id)).toEqual(['second']);
});

test('a pruned generation is never given out again', () => {
  const box = scratch();
  const session = finished(box, 'returning', 1);
  finished(box, 'later');
  backdate(box, '.harnery', 40 * DAY);
  box.harn(['gc']);
  expect(box.exists(folderOf('returning'))).toBe(false);
  session.preCompact();
  expect(generations(box, 'returning')).toEqual([3]);
});

test('over the cap, unsaved work outlasts everything that was saved, and then goes too', () => {
  const box = scratch();
  agent(box, 'claude-code', 'killed').prompt('only the journal has this');
  finished(box, 'saved');
  finished(box, 'latest');
  for (const id of ['killed', 'saved']) pad(box, `${folderOf(id)}/journal.jsonl`, 600);
  backdate(box, folderOf('saved'), DAY);
  backdate(box, folderOf('killed'), 5 * DAY);
  backdate(box, '.harnery/live', 5 * DAY);
  box.write('.harnery.yaml', 'retention:\n  max_total_mb: 1\n');

  expect(box.json(['gc']).removed).toMatchObject([{ kind: 'journal', count: 1 }]);
  expect(diskUsage(box)).toBeLessThanOrEqual(2 ** 20);
  expect(box.storedText()).toContain('only the journal has this');
  expect(box.exists(`.harnery/live/${hashOf('killed')}.jsonl`)).toBe(true);

  pad(box, `${folderOf('killed')}/journal.jsonl`, 600);
  box.harn(['gc']);
  expect(diskUsage(box)).toBeLessThanOrEqual(2 ** 20);
  expect(box.files('.harnery/live')).toEqual([]);
});

test('gc says when what it keeps is over the cap by itself, and gives up no recent work in vain', () => {
  const box = scratch();
  agent(box, 'claude-code', 'killed').prompt('only the journal has this');
  backdate(box, '.harnery', DAY);
  agent(box).prompt('a long session');
  pad(box, `${folderOf('session-a')}/journal.jsonl`, 1100);
  box.write('.harnery.yaml', 'retention:\n  max_total_mb: 1\n');
  const { status, stdout, stderr } = box.tryHarn(['gc']);
  expect(status).toBe(0);
  expect(stdout).toMatch(/records of live sessions +1 +1.1 MB/);
  expect(stderr).toContain('retention.max_total_mb');
  expect(box.storedText()).toContain('only the journal has this');
});

test('what killed processes left goes, and what a running writer holds stays', () => {
  const box = scratch();
  const session = agent(box);
  session.prompt('work');
  session.preCompact();
  agent(box, 'codex', 'idle').start();
  const folder = folderOf('session-a');
  const dead = [
    `${folder}/state.json.123`,
    `${folder}/capsules/000002.json.4294967295`,
    `${folder}/attachments/000001/summary.json.77`,
    `${folder}/attachments/000002/manifest.json`,
    '.harnery/shared/01ARZ3NDEKTSV4RRFFQ69G5FAV.json.5',
    '.harnery/ledger.json.9',
  ];
  for (const file of dead) box.write(file, 'half');
  const idleHeartbeat = `.harnery/live/${hashOf('idle')}.jsonl`;
  for (const name of [folder, ...dead, idleHeartbeat]) backdate(box, name, DAY);
  const running = [`${folder}/capsules/000003.json.1`, `${folder}/attachments/000003/manifest.json.2`];
  for (const file of running) box.write(file, 'half');

  box.harn(['gc']);
  expect([...dead, `${folder}/attachments/000002`, idleHeartbeat].filter((file) => box.exists(file))).toEqual(
    [],
  );
  expect(running.filter((file) => box.exists(file))).toEqual(running);
  expect(generations(box, 'session-a')).toContain(1);
});

test('newer records, tracked files and whatever a link points to are left alone', () => {
  const box = scratch();
  for (const id of ['tracked', 'newer-capsule', 'newer-journal', 'latest']) finished(box, id);
  box.git('add', '--force', folderOf('tracked'));
  box.write(`${folderOf('newer-capsule')}/capsules/000001.json`, '{"schema_version":2}');
  fs.appendFileSync(box.path(`${folderOf('newer-journal')}/journal.jsonl`), '{"schema_version":2}\n');
  box.write('../outside/capsules/000001.json.1', 'not ours');
  fs.symlinkSync(box.path('../outside'), box.path(folderOf('linked')));
  for (const name of ['.harnery', '../outside']) backdate(box, name, 40 * DAY);
  const spared = [
    folderOf('tracked'),
    folderOf('newer-journal'),
    `${folderOf('newer-capsule')}/capsules`,
    '../outside',
  ];
  const before = spared.map((name) => box.files(name));

  expect(box.harn(['gc'])).toContain('upgrade');
  expect(spared.map((name) => box.files(name))).toEqual(before);
  expect(box.exists(`${folderOf('latest')}/journal.jsonl`)).toBe(false);
});

test('nothing is pruned while Git cannot say what it tracks, or the settings are broken', () => {
  const box = scratch();
  finished(box, 'old');
  backdate(box, '.harnery', 40 * DAY);
  box.write('.harnery.yaml', 'retention: [');
  expect(box.tryHarn(['gc']).status).toBe(1);
  agent(box, 'claude-code', 'next').end();
  box.write('.harnery.yaml', '');
  box.program('git', 'exit 128');
  expect(box.tryHarn(['gc'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Nothing was pruned'),
  });
  expect(box.exists(`${folderOf('old')}/journal.jsonl`)).toBe(true);
});
