import fs from 'node:fs';
import { expect, test } from 'vitest';
import { agent, scratch } from '../support/index.ts';
import { backdate, cloneSession, DAY, diskUsage, folderOf } from './old-store.ts';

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
