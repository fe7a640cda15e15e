import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { HOUR_MS } from '../../src/base/text/format.ts';
import { agent, scratch } from '../support/index.ts';
import { backdate, cloneSession, DAY, diskUsage, folderOf, generations, hashOf } from './old-store.ts';

const MB = 2 ** 20;

function withFinishedSession() {
  const box = scratch();
  const session = agent(box, 'claude-code', 'seed');
  session.prompt('some finished work');
  session.end();
  return box;
}

const sessionCount = (box) => fs.readdirSync(box.path('.harnery/context')).length;

test('85 GB of logs: 2,000 old sessions and one of 50,000 events end within the cap, and no hook looks at them all', () => {
  const box = withFinishedSession();
  cloneSession(box, 'seed', 2000, (index) => (index % 2 ? 40 : 10) * DAY);
  const line = JSON.stringify({
    schema_version: 1,
    at: new Date().toISOString(),
    type: 'tool',
    tool: 'Read',
  });
  box.write(`${folderOf('long')}/journal.jsonl`, `${line}\n`.repeat(50_000));
  box.write('.harnery.yaml', 'retention:\n  max_total_mb: 2\n');
  const session = agent(box, 'claude-code', 'now', { env: { HARN_LOG: 'debug' } });

  session.prompt('new work');
  session.shell('ls');
  session.reply();
  expect(sessionCount(box)).toBe(2003);
  session.end();
  const [, looked] = /of the (\d+) items looked at/.exec(box.read('.harnery/logs/harn.log'));
  expect(Number(looked)).toBeLessThan(100);
  expect(sessionCount(box)).toBeGreaterThan(1970);
  expect(sessionCount(box)).toBeLessThan(2003);

  expect(box.json(['gc']).over_cap).toBe(false);
  expect(diskUsage(box)).toBeLessThanOrEqual(2 * MB);
  expect(box.storedText()).toContain('new work');
}, 120_000);

test('session ends alone bring a store within its cap, oldest first, sparing unsaved work', () => {
  const box = withFinishedSession();
  const copies = cloneSession(box, 'seed', 80, (index) => ((index + 1) * DAY) / 4);
  agent(box, 'claude-code', 'killed').prompt('only the journal has this');
  for (const name of [folderOf('killed'), '.harnery/live']) backdate(box, name, 25 * DAY);
  box.write('.harnery.yaml', 'retention:\n  max_total_mb: 1\n');
  expect(diskUsage(box)).toBeGreaterThan(1.2 * MB);

  const session = agent(box, 'claude-code', 'empty');
  for (let runs = 0; runs < 40 && diskUsage(box) > MB; runs++) session.end();
  expect(diskUsage(box)).toBeLessThanOrEqual(MB);
  expect(diskUsage(box)).toBeGreaterThan(0.7 * MB);
  expect(box.storedText()).toContain('only the journal has this');
  expect(box.exists(`${folderOf(copies[0])}/capsules/000001.json`)).toBe(true);
}, 60_000);

test('a damaged position only restarts the sweep', () => {
  const box = withFinishedSession();
  const [old] = cloneSession(box, 'seed', 1, () => 40 * DAY);
  box.write('.harnery/pruning.json', '{"schema_version":1,"position":');
  agent(box).end();
  expect(box.exists(folderOf(old))).toBe(false);
});

describe('the pace', () => {
  /** Copies of a finished session, in the order that a sweep meets them. `ageAt` is given a place in that order. */
  function storeOf(count, ageAt) {
    const box = withFinishedSession();
    const ids = Array.from({ length: count }, (_, index) => `seed-copy-${index}`);
    const order = ids.toSorted((a, b) => (hashOf(a) < hashOf(b) ? -1 : 1));
    cloneSession(box, 'seed', count, (index) => ageAt(order.indexOf(ids[index])));
    fs.rmSync(box.path('.harnery/pruning.json'), { force: true });
    return { box, order };
  }

  /** Ends a session, and gives what its sweep did. */
  function sweep(box, id = 'idle') {
    agent(box, 'claude-code', id, { env: { HARN_LOG: 'debug' } }).end();
    const reports = box.read('.harnery/logs/harn.log').matchAll(/pruned (\d+) of the (\d+) items/g);
    const [, pruned, looked] = [...reports].at(-1).map(Number);
    return { pruned, looked };
  }

  test('it keeps up with a store that grows by many checkpoints, and then slows again', () => {
    const { box, order } = storeOf(100, (place) => (place === 29 ? 40 : 10) * DAY);
    const expired = folderOf(order[29]);
    for (let run = 0; run < 2; run++) expect(sweep(box).looked).toBeLessThan(10);
    expect(box.exists(expired)).toBe(true);

    // Whoever made them: this session is not the one that ends.
    const busy = agent(box, 'claude-code', 'busy');
    for (let made = 0; made < 20; made++) busy.preCompact();
    expect(sweep(box).looked).toBeGreaterThan(4 * 20);
    expect(box.exists(expired)).toBe(false);
    expect(sweep(box).looked).toBeLessThan(10);
  }, 120_000);

  test('it hurries from when it finds the store over its cap until the excess is gone', () => {
    const { box } = storeOf(150, () => 10 * DAY);
    box.write('.harnery.yaml', 'retention:\n  max_total_mb: 1\n');
    const runs = [];
    const saved = () => JSON.parse(box.read('.harnery/pruning.json'));
    const lap = () => {
      const start = runs.length;
      do runs.push(sweep(box));
      while (saved().position !== '' && runs.length < 80);
      return runs.slice(start);
    };

    const measuring = lap();
    expect(measuring.every(({ pruned }) => pruned === 0)).toBe(true);
    expect(measuring[0].looked).toBeLessThan(10);
    expect(measuring.some(({ looked }) => looked > 50)).toBe(true);
    expect(sweep(box).looked).toBeGreaterThan(50);
    for (let run = 0; run < 5 && diskUsage(box) > MB; run++) sweep(box);
    expect(diskUsage(box)).toBeLessThanOrEqual(MB);
    lap();
    expect(sweep(box).looked).toBeLessThan(10);
  }, 120_000);

  test('it hurries while much of what it meets has expired', () => {
    const { box } = storeOf(40, () => 40 * DAY);
    expect(sweep(box).pruned).toBeLessThan(10);
    expect(sweep(box).pruned).toBeGreaterThan(50);
  }, 60_000);

  test('a pruning.json from the first release, which had no pace in it, is continued', () => {
    const { box, order } = storeOf(30, (place) => ([0, 11].includes(place) ? 40 : 10) * DAY);
    const journal = `${folderOf(order[12])}/journal.jsonl`;
    const time = Math.floor(fs.statSync(box.path(journal)).mtimeMs / HOUR_MS) * HOUR_MS;
    const measured = { kind: 'written', time: 0, bytes: 123_456 };
    box.write(
      '.harnery/pruning.json',
      JSON.stringify({
        schema_version: 1,
        position: `1/${hashOf(order[10])}/journal`,
        cap_bytes: 200 * MB,
        tally: [measured],
        quota: [{ kind: 'journal', time, bytes: 1 }],
      }),
    );
    sweep(box);
    expect(box.exists(folderOf(order[0]))).toBe(true);
    expect(box.exists(folderOf(order[11]))).toBe(false);
    expect(box.exists(journal)).toBe(false);
    expect(JSON.parse(box.read('.harnery/pruning.json')).tally).toContainEqual(measured);
  }, 60_000);
});

test('a live session that checkpoints after every reply keeps the store near its cap', () => {
  const box = scratch();
  box.write('.harnery.yaml', 'checkpoints:\n  on_stop: true\nretention:\n  max_total_mb: 1\n');
  for (let file = 0; file < 500; file++) box.write(`made/${'long-name-'.repeat(10)}${file}`, '');
  const session = agent(box);
  session.prompt('one long job');
  for (let reply = 1; reply <= 15; reply++) session.reply(`Step ${reply}`);
  expect(diskUsage(box)).toBeLessThanOrEqual(MB);
  expect(generations(box, session.id).slice(-5)).toEqual([11, 12, 13, 14, 15]);
  expect(session.compact()).toMatch(/work state saved.*one long job/s);
}, 60_000);

test('a store of ten times its cap is within it after a few session ends', () => {
  const box = withFinishedSession();
  cloneSession(box, 'seed', 650, (index) => 4 * DAY + (index * DAY) / 50);
  box.write('.harnery.yaml', 'retention:\n  max_total_mb: 1\n');
  expect(diskUsage(box)).toBeGreaterThan(10 * MB);
  const session = agent(box, 'claude-code', 'empty');
  // On a busy machine a run may stop early for want of time.
  for (let runs = 0; runs < 10 && diskUsage(box) > MB; runs++) session.end();
  expect(diskUsage(box)).toBeLessThanOrEqual(MB);
}, 60_000);
