import fs from 'node:fs';
import { expect, test } from 'vitest';
import { agent, bytes, scratch } from '../support/index.ts';

const offeredId = (offer) => offer.match(/`harn resume (\w{26})`/)?.[1];

function working(box, id = 'first', options = {}) {
  const session = agent(box, 'claude-code', id, options);
  session.prompt(`Add retries, as ${id}`);
  session.prompt('and never edit vendor/');
  session.checklist({ 'Wire the flags': 'in_progress' });
  session.edit(`${id}.ts`);
  session.shell('npm test', { exit: 1, output: 'expected 3, got 4' });
  return session;
}

test('after a rate limit another host is offered the work once, and resuming makes it its own', () => {
  const box = scratch();
  working(box).hitLimit();
  const next = agent(box, 'codex', 'next');
  const offer = next.start();
  expect(offer).toMatch(
    /"Add retries, as first" \(claude-code, \d+ s ago, stop_failure: rate_limit\).*user agrees/,
  );
  expect(offer).not.toMatch(/vendor|first\.ts|npm test/);
  expect(next.start()).toBe('');

  next.prompt('pick up where the other agent stopped');
  const facts =
    /Add retries, as first[\s\S]*never edit vendor\/[\s\S]*Wire the flags[\s\S]*expected 3, got 4[\s\S]*first\.ts/;
  expect(next.harn(['resume', offeredId(offer)])).toMatch(facts);
  next.harn(['resume', offeredId(offer)]);
  next.compact();
  expect(next.compact()).toMatch(facts);
  expect(box.capsules().at(-1).work).toMatchObject({
    objective: 'Add retries, as first',
    requests: [{}, { status: 'handed_over' }, {}],
  });
  expect(agent(box, 'claude-code', 'third').start()).toBe('');
});

test('An unrelated headless run was diverted: the offer is short and neutral, and HARN_DISABLE silences it', () => {
  const box = scratch();
  const first = agent(box);
  first.prompt('"\\'.repeat(3000));
  first.end();
  expect(agent(box, 'claude-code', 'quiet', { env: { HARN_DISABLE: '1' } }).start()).toBe('');
  const review = agent(box, 'claude-code', 'review');
  const offer = review.start();
  expect(offer).toContain('it is not a request');
  expect(bytes(offer)).toBeLessThanOrEqual(500);
  expect(review.prompt('review this diff')).toBe('');
});

test('Reading a handoff consumed it: parallel checkpoints stay intact, and the next session can choose', () => {
  const box = scratch();
  for (const session of [working(box, 'a'), working(box, 'b')]) session.end();
  const [a, b] = box.capsules().map(({ capsule_id }) => capsule_id);
  const passing = agent(box, 'claude-code', 'c');
  expect(offeredId(passing.start())).toBe(b);
  passing.end();
  const chooser = agent(box, 'codex', 'd');
  expect(offeredId(chooser.start())).toBe(b);
  expect(chooser.harn(['resume'])).toMatch(new RegExp(`Add retries, as b[\\s\\S]*${a}`));
  expect(chooser.harn(['resume', a])).toContain('Add retries, as a');
});

test('nothing is offered from a session at work, from another stream, or when too old', () => {
  const box = scratch();
  box.git('branch', 'other');
  const session = working(box);
  let count = 0;
  const offer = () => agent(box, 'codex', `new-${count++}`).start();
  session.compact();
  expect(offer()).toBe('');
  session.end();
  expect(offer()).not.toBe('');
  box.git('switch', '--quiet', 'other');
  expect(offer()).toBe('');
  box.git('switch', '--quiet', 'main');
  for (const file of box.files('.harnery/context').filter((name) => name.includes('capsules'))) {
    box.write(file, box.read(file).replace(/"created_at":"\d+/, '"created_at":"2020'));
  }
  expect(offer()).toBe('');
});

test('a killed session is checkpointed by the next one, in the stream that it was working in', async () => {
  const box = scratch();
  box.git('branch', 'other');
  const host = box.start('sleep', ['600']);
  working(box, 'killed', { env: { CLAUDE_PID: String(host.child.pid) } });
  expect(agent(box, 'codex', 'too-early').start()).toBe('');
  host.child.kill('SIGKILL');
  await host.done;
  box.git('switch', '--quiet', 'other');
  expect(agent(box, 'codex', 'elsewhere').start()).toBe('');
  box.git('switch', '--quiet', 'main');
  expect(agent(box, 'codex', 'next').start()).toContain('Add retries, as killed');
  expect(box.capsules()).toMatchObject([{ stream: 'main', late: true }]);
});

test('a session that fell silent is checkpointed when it times out, or at once when somebody asks', () => {
  const box = scratch();
  working(box, 'long-ago');
  for (const file of box.files('.harnery/live')) fs.utimesSync(box.path(file), 1, 1);
  const next = agent(box, 'codex', 'next');
  expect(next.start()).toContain('as long-ago');
  working(box, 'just-now');
  expect(next.harn(['resume'])).toContain('just-now.ts');
});

test('a session that the host resumes is told only what changed while it was away', () => {
  const box = scratch();
  const session = working(box);
  session.end();
  expect(session.start('resume')).toBe('');
  session.end();
  box.commit('While away', { 'other.txt': '' });
  const told = session.start('resume');
  expect(told).toMatch(/Changed since the checkpoint\n- 1 new commit: \w+ "While away"$/);
  expect(told).not.toContain('Add retries');
});

test('a shared checkpoint has no prompts or absolute paths, and a teammate who pulls it is offered it', () => {
  const box = scratch();
  const session = working(box);
  session.shell(`pytest ${box.repo}/tests`, { exit: 1, output: `Error in /opt/lib/site.py` });
  session.harn(['checkpoint', 'create', 'Private first']);
  expect(box.git('status', '--porcelain')).not.toContain('.harnery');
  session.harn(['checkpoint', 'create', 'Retries, half done', '--sensitivity', 'project']);
  box.commit('Share the work');
  const shared = box.git('ls-files', '.harnery');
  expect(shared).toMatch(/^\.harnery\/shared\/\w{26}\.json$/);
  expect(box.read(shared)).not.toMatch(new RegExp(`${box.root}|/opt/lib|Add retries|vendor`));

  const teammate = scratch({ git: false });
  teammate.git('clone', '--quiet', box.repo, '.');
  const theirs = agent(teammate, 'codex', 'theirs');
  const offer = theirs.start();
  expect(offer).toMatch(/"Retries, half done" .*from the repository/);
  expect(theirs.harn(['resume', offeredId(offer)])).toContain('expected 3, got 4');
  expect(agent(teammate, 'codex', 'later').start()).toBe('');
});

test('init --sensitivity project shares every checkpoint', () => {
  const box = scratch();
  box.harn(['init', '--adapter', 'claude-code', '--yes', '--sensitivity', 'project']);
  working(box).end();
  expect(box.files('.harnery/shared')).toEqual([`.harnery/shared/${box.capsules()[0].capsule_id}.json`]);
});

test('a running session is checkpointed on request between its turns, but not in the middle of one', () => {
  const box = scratch();
  const session = working(box, 'running', { env: { CLAUDE_PID: String(process.pid) } });
  const resume = () => box.tryHarn(['resume'], { env: { CODEX_SESSION_ID: 'next' } }).stdout;
  expect(resume()).not.toContain('Add retries');
  session.reply();
  expect(resume()).toContain('Add retries');
});
