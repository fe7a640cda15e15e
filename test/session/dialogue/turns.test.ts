import { describe, expect, test } from 'vitest';
import { agent, HOOK_FILES, HOSTS, scratch } from '../../support/index.ts';

const interrupt = (session) => session.send('Interrupt', session.host === 'codex' ? {} : { reason: 'stop' });
const userLines = (briefing) =>
  briefing
    .split('\n')
    .filter((line) => line.startsWith('>'))
    .join('\n');

describe.each(HOSTS)('%s', (host) => {
  test('an aside belongs under the running request, and an interrupted turn says so', () => {
    const session = agent(scratch(), host);
    session.begin('Backfill last month');
    session.prompt('skip the test tenants');
    expect(session.compact()).toMatch(
      /still being worked on\)\n> Backfill last month\n> added mid-turn: skip the test tenants\n/,
    );
    interrupt(session);
    expect(session.compact()).toMatch(/the user interrupted it.*\n> Backfill last month/);
    session.begin('Fix the mailer');
    expect(session.compact()).toContain(
      '> turn 1 (interrupted by the user, so not finished): Backfill last month',
    );
    expect(session.box.capsules().at(-1).work.current_request).toBe('Fix the mailer');
  });

  test('a prompt whose turn never began is shown nowhere, once that can be known', () => {
    const box = scratch();
    const session = agent(box, host);
    session.begin('Clear out the old tenants');
    session.reply('There are 12. Want me to archive them?');
    session.begin('drop the table instead');
    session.begin('yes');
    const briefing = session.compact();
    expect(briefing).toMatch(/Want me to archive them\?\n\nCurrent request.*\n> yes/);
    const shown = [
      briefing,
      box.harn(['timeline']),
      box.tryHarn(['recall', 'table']).stdout,
      JSON.stringify(box.capsules()),
    ];
    expect(shown.join()).not.toContain('drop the');
  });

  test('an installation without the newer events keeps such a prompt as unanswered, and doctor says what it lacks', () => {
    const box = scratch();
    const session = agent(box, host);
    const settings = JSON.parse(box.read(HOOK_FILES[host]));
    for (const [event, groups] of Object.entries(settings.hooks)) {
      settings.hooks[event] = groups.filter(
        (group) => !/(?:interrupt|dialogue)\.cjs/.test(JSON.stringify(group)),
      );
      if (settings.hooks[event].length === 0) delete settings.hooks[event];
    }
    box.write(HOOK_FILES[host], JSON.stringify(settings));
    session.begin('Rename the flag');
    session.begin('Fix the mailer');
    expect(session.compact()).toContain('> turn 1 (no reply recorded): Rename the flag');
    const [check] = JSON.parse(box.tryHarn(['doctor', '--json']).stdout).hosts[0].checks;
    expect(check).toMatchObject({
      status: 'warning',
      message: expect.stringMatching(/work, but lack .*Interrupt.*refusals/),
    });
  });
});

test('a prompt survives a host that was killed before any other event', () => {
  const session = agent(scratch());
  session.begin('Rename the flag');
  session.turn = undefined;
  session.start('resume');
  session.begin('Fix the mailer');
  expect(session.compact()).toContain('(no reply recorded): Rename the flag');
});

test('a message that the turn ended without reading becomes the next request', () => {
  const session = agent(scratch());
  session.begin('Explain the cache');
  session.prompt('then add a test for it');
  session.reply('It holds the totals.');
  session.turn = 'a turn with no prompt event';
  session.edit('cache.test.ts');
  expect(session.compact()).toMatch(/It holds the totals\.\n\nCurrent request.*\n> then add a test for it/);
});

test('what no person typed is never the request or the title', () => {
  const box = scratch();
  const session = agent(box);
  session.begin(
    '<system_instruction>\nYou are inside Wrapper.\n</system_instruction>\n\nWatch the <b>deploy</b>',
  );
  session.tool('ScheduleWakeup', { prompt: 'Look at CI again' });
  session.send('Stop', {
    last_assistant_message: 'Watching.',
    session_crons: [{ prompt: 'Check the deploy' }],
  });
  for (const prompt of [
    '<agent-message from="a1">\nThe cache is stale\n</agent-message>',
    'Check the deploy',
    'Look at CI again',
    'Check the deploy',
    'Your claude.ai usage limit has reset. Continue the task you were working on when the limit was reached.',
  ]) {
    session.begin(prompt);
    session.reply('The deploy is healthy.');
  }
  expect(userLines(session.compact())).toBe('> Watch the <b>deploy</b>');
  expect(box.capsules()[0].work).toMatchObject({
    objective: 'Watch the <b>deploy</b>',
    current_request: 'Watch the <b>deploy</b>',
  });
  expect(box.tryHarn(['recall', 'Check the deploy']).stdout).not.toContain('> Check');
});

test('a paste is not the user speaking, and what is typed around it is kept', () => {
  const box = scratch();
  const earlier = agent(box, 'claude-code', 'earlier');
  earlier.begin('Add retries');
  earlier.edit('retry.ts');
  earlier.shell('npm test', { exit: 1, output: 'Tests  1 failed' });
  earlier.end();
  const session = agent(box);
  for (const prompt of [
    `Here is where we were:\n${box.harn(['resume'])}\n- Never push to main.`,
    `Which broke it?\ncommit ${'a1'.repeat(20)}\nAuthor: A <a@example.com>\nDate:   Mon Jan 5\n\n    Always retry twice\n\nAnswer briefly.`,
    'And these?\n1a2b3c4 Never cache the token\n5d6e7f8 Always log the id',
    '<pasted_content id="x">\nYou must use tabs\n</pasted_content id="x">\n explain this',
  ]) {
    session.begin(prompt);
    session.reply();
  }
  const briefing = session.compact();
  for (const typed of [
    'Here is where we were:\n> - Never push to main.',
    'Which broke it?\n> Answer briefly.',
    'explain this',
  ])
    expect(briefing).toContain(typed);
  expect(userLines(briefing)).not.toMatch(/Always|Never cache|tabs|harn|Checkout/);
  expect(briefing).toContain('| pasted by the user: You must use tabs');
});

test('a command that is typed again and again is quoted once', () => {
  const session = agent(scratch());
  session.begin('Tidy the importer');
  session.reply();
  for (let time = 0; time < 4; time++) {
    session.begin('/commit');
    session.reply('Committed.');
  }
  expect(session.compact().match(/\/commit/g)).toHaveLength(1);
});
