import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { agent, PACKAGE_ROOT, scratch } from '../support/index.ts';

function compacted() {
  const box = scratch();
  const session = agent(box);
  session.start();
  session.prompt('Fix the parser');
  expect(session.compact()).toContain('work state saved');
  return { box, session };
}

/** The same session with each hook's command changed. */
function under(session, change) {
  const other = agent(session.box, session.host, session.id);
  other.command = (event) => change(session.command(event));
  return other;
}

/** As on a full disk, an empty file can be made but nothing can be added to one. */
const onFullDisk = (session) => under(session, (command) => `ulimit -f 0; ${command}`);
const onReadOnlyDisk = (session) =>
  under(
    session,
    (command) =>
      `export FAULT=read-only:1; ${command.replace('--no-warnings', `-r ${PACKAGE_ROOT}/test/soak/fault.cjs`)}`,
  );

describe('a store that takes no writes', () => {
  test.each([
    ['full', onFullDisk, 'could not be written'],
    ['read-only', onReadOnlyDisk, 'the store is read-only'],
  ])('while it is %s, the briefing says that the latest work is missing', (_, broken, cause) => {
    const session = broken(compacted().session);
    session.prompt('Now the lexer');
    const briefing = session.compact();
    expect(briefing).toMatch(new RegExp(`^harn: degraded.*${cause}.*may be missing.*Fix the parser`, 's'));
  });

  test('one that was read-only for a while is known to have a gap', ({ skip }) => {
    const { box, session } = compacted();
    const mount = 'mount --bind -o ro .harnery .harnery';
    if (box.run('unshare', ['-rm', 'sh', '-c', mount]).status !== 0)
      skip('No mount namespace can be made here.');
    const input = JSON.stringify(session.payload('UserPromptSubmit', { prompt: 'Now the lexer' }));
    box.run('unshare', ['-rm', 'sh', '-c', `${mount}; ${session.command('UserPromptSubmit')}`], { input });
    expect(session.compact()).toMatch(/^harn: degraded.*could not be written/);
  });

  test('once there is room again, this agent and the next still hear of the gap', () => {
    const { box, session } = compacted();
    onFullDisk(session).prompt('Now the lexer');
    expect(session.compact()).toMatch(/^harn: degraded.*could not be written/);
    expect(box.harn(['resume']).replaceAll('\n', ' ')).toContain('Its record is not whole');
  });
});

describe('a deleted store', () => {
  test.each([
    ['git clean -fdx', 'git clean -qfdx -e .claude'],
    ['git stash --all', 'git stash -q --all -- .harnery'],
    [
      'rm, and a command that makes a new one',
      'rm -r .harnery && harn checkpoint --session session-a --adapter claude-code',
    ],
  ])('after %s the briefing says what is missing, and a new session has lost nothing', (_, command) => {
    const { box, session } = compacted();
    expect(box.run('sh', ['-c', command]).status).toBe(0);
    session.prompt('Now the lexer');
    expect(session.compact()).toMatch(/^harn: degraded.*record was deleted.*Now the lexer/s);
    const next = agent(box, 'claude-code', 'next');
    next.prompt('Something else');
    expect(next.compact()).toContain('work state saved');
  });

  test('a journal that was pruned once its work was saved is no loss', () => {
    const { box, session } = compacted();
    session.end();
    fs.rmSync(box.path(box.files('.harnery').find((file) => file.endsWith('journal.jsonl'))));
    session.start('resume');
    expect(session.compact()).toMatch(/work state saved.*Fix the parser/s);
  });
});

describe('once a shared copy is committed', () => {
  function sharing() {
    const { box, session } = compacted();
    session.harn(['pin', '--project', 'Never edit vendor/']);
    session.harn(['checkpoint', 'create', '--sensitivity', 'project']);
    box.write('src/a.ts', '');
    box.commit('Share');
    session.prompt('Now the lexer');
    return { box, session };
  }
  const anywhere = (box, text) => box.run('grep', ['-rl', text, '.']).stdout;

  test('the record survives git sparse-checkout, each time, and forget still erases all of it', () => {
    const { box, session } = sharing();
    for (const command of [['set', '--cone', 'src'], ['add', 'docs'], ['disable']]) {
      box.git('sparse-checkout', ...command);
      session.prompt(`After ${command[0]}`);
    }
    expect(session.compact()).toMatch(
      /work state saved.*Never edit vendor.*Fix the parser.*Now the lexer.*After set/s,
    );
    expect(box.git('status', '--porcelain')).toBe('');
    box.harn(['forget', '--session', session.id]);
    expect(anywhere(box, 'Now the lexer')).toBe('');
    box.harn(['forget', '--all']);
    expect(anywhere(box, 'Never edit vendor')).toBe('');
  });

  test('a store that was deleted on purpose stays deleted', () => {
    const { box, session } = sharing();
    fs.rmSync(box.path('.harnery'), { recursive: true });
    expect(session.compact()).toContain('record was deleted');
    expect(anywhere(box, 'Now the lexer')).toBe('');
  });
});

test('forget --all beside hooks that go on writing erases what was there', async () => {
  const { box } = compacted();
  const writer = `const fs = require('fs'); console.log();
    for (let n = 0; ; n++) try { fs.writeFileSync('.harnery/seen/' + (n % 500), '') } catch {}`;
  const { child, done } = box.start('node', ['-e', writer]);
  await new Promise((resolve) => child.stdout.once('data', resolve));
  const { status, stderr } = box.tryHarn(['forget', '--all']);
  child.kill();
  await done;
  expect({ status, stderr }).toEqual({ status: 0, stderr: expect.not.stringContaining('ENOTEMPTY') });
  expect(box.storedText()).not.toContain('Fix the parser');
});
