import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { MAX_FINGERPRINT_BYTES } from '../../src/checkout/fingerprint.ts';
import { MAX_PAYLOAD_BYTES } from '../../src/runner/stdin.ts';
import { agent, HOSTS, PACKAGE_ROOT, scratch } from '../support/index.ts';

const QUIET = { status: 0, stdout: '', stderr: '' };
const LOG = '.harnery/logs/harn.log';
const FAULT_PRELOAD = `${PACKAGE_ROOT}/test/soak/fault.cjs`;

describe('Compaction blocked by a hook', () => {
  const preCompact = (session, { command = session.command('PreCompact'), input } = {}) =>
    session.box.run('/bin/sh', ['-c', command], {
      input: input ?? JSON.stringify(session.payload('PreCompact')),
    });
  // The installed command ends in `|| true`, which would hide the hook's own exit code.
  const unguarded = (session) => session.command('PreCompact').replace(/ \|\| true$/, '');

  test.each(HOSTS)('%s: bad JSON, an unknown flag, corrupt state and a store that is a file', (host) => {
    const box = scratch();
    const session = agent(box, host);
    const command = unguarded(session);
    for (const input of ['', '{"session_id": ', '[]', 'null']) {
      expect(preCompact(session, { command, input })).toEqual(QUIET);
    }
    expect(preCompact(session, { command: `${command} --from-the-future 2` })).toEqual(QUIET);
    expect(box.capsules()).toHaveLength(1);

    for (const file of box.files('.harnery')) box.write(file, '\0{"broken');
    expect(preCompact(session, { command })).toEqual(QUIET);
    expect(session.status().generation).toBe(2);

    fs.rmSync(box.path('.harnery'), { recursive: true });
    box.write('.harnery', 'not a folder');
    expect(preCompact(session, { command })).toEqual(QUIET);
  });

  test('an unwritable store, from which the agent is still briefed', () => {
    const box = scratch();
    const session = agent(box);
    session.prompt('Fix the parser');
    const readOnly = (event, fields) =>
      box.run(
        '/bin/sh',
        [
          '-c',
          session
            .command(event)
            .replace(/ \|\| true$/, '')
            .replace(/"\$harn_node" --/, `"$harn_node" --require '${FAULT_PRELOAD}' --`),
        ],
        {
          env: { FAULT: 'read-only:1' },
          input: JSON.stringify(session.payload(event, fields)),
        },
      );
    expect(readOnly('PreCompact')).toEqual({ ...QUIET, stderr: 'FAULT\n' });
    const { status, stdout } = readOnly('SessionStart', { source: 'compact' });
    expect(status).toBe(0);
    expect(stdout).toMatch(/degraded.*Fix the parser/);
  });

  test('a disk that takes only part of the capsule leaves none, and the briefing says so', () => {
    const box = scratch();
    const session = agent(box);
    // The capsule holds a request three times, so it passes a limit that the journal stays under.
    session.prompt(`Fix the parser. ${'Mind the details. '.repeat(50)}`);
    expect(preCompact(session, { command: `ulimit -f 5; ${unguarded(session)}` })).toEqual(QUIET);
    expect(box.files('.harnery').filter((file) => /capsules|attachments/.test(file))).toEqual([]);
    expect(session.finishCompaction()).toMatch(/the checkpoint failed: EFBIG.*Fix the parser/s);
  });
});

describe('Waited for an end of input that never came', () => {
  test('a whole payload is handled while the pipe stays open, even if it comes in pieces', async () => {
    const box = scratch();
    const session = agent(box);
    const prompt = 'Keep "}" and 日本語 \\ whole';
    const payload = Buffer.from(JSON.stringify(session.payload('UserPromptSubmit', { prompt })));
    const whole = session.spawn('UserPromptSubmit');
    whole.child.stdin.write(payload);
    expect(await whole.done).toEqual(QUIET);

    const pieces = session.spawn('UserPromptSubmit');
    const cuts = [
      0,
      payload.indexOf('}') + 1,
      payload.indexOf('本') + 1,
      payload.lastIndexOf('\\'),
      payload.length,
    ];
    for (let piece = 1; piece < cuts.length; piece++) {
      if (piece > 1) await sleep(500);
      pieces.child.stdin.write(payload.subarray(cuts[piece - 1], cuts[piece]));
    }
    expect(await pieces.done).toEqual(QUIET);
    expect(box.exists(LOG)).toBe(false);
    session.preCompact();
    expect(box.capsules()[0].work.requests.map(({ text }) => text)).toEqual([prompt, prompt]);
  });

  test('with no bytes, or half a payload, the hook gives up at its deadline and logs it', async () => {
    const box = scratch();
    const session = agent(box);
    session.start();
    const [silent, half] = [session.spawn('PreCompact'), session.spawn('SessionEnd')];
    half.child.stdin.write('{"session_id": "');
    expect(await Promise.all([silent.done, half.done])).toEqual([QUIET, QUIET]);
    expect(box.read(LOG).match(/no whole payload within \d+ ms/g)).toHaveLength(2);
  });
});

test('a payload of 32 MiB is recorded; at one over the limit the hook stops reading and logs it', async () => {
  const box = scratch();
  const session = agent(box);
  session.tool('Write', { file_path: box.path('big.txt'), content: 'x'.repeat(32 * 2 ** 20) });
  const { child, done } = session.spawn('PostToolUse');
  child.stdin.write(`{"content": "${'x'.repeat(MAX_PAYLOAD_BYTES)}`);
  expect(await done).toEqual(QUIET);
  expect(box.read(LOG)).toContain(`payload over ${MAX_PAYLOAD_BYTES} bytes`);
  expect(session.compact()).toContain('big.txt');
  expect(box.storedText().length).toBeLessThan(20_000);
});

describe('40 s a prompt in a big repository', () => {
  test('prompt and tool hooks start no process and list no folder of the checkout', () => {
    const box = scratch();
    const session = agent(box);
    box.commit('Ignore the build', { '.gitignore': 'build/\n' });
    box.write('build/0', '');
    for (let file = 1; file < 50_000; file++) fs.linkSync(box.path('build/0'), box.path(`build/${file}`));
    // Reports on stderr each folder that the hook lists and each process that it starts.
    box.write(
      '../watch.cjs',
      `const fs = require('node:fs');
      const watch = (object, name) => {
        const real = object[name];
        object[name] = (...args) => (fs.writeSync(2, name + ' ' + args[0] + '\\n'), real(...args));
      };
      for (const name of ['readdir', 'readdirSync', 'opendir', 'opendirSync']) watch(fs, name);
      for (const name of ['readdir', 'opendir']) watch(fs.promises, name);
      for (const name of ['spawn', 'spawnSync', 'execFile', 'execFileSync']) watch(require('node:child_process'), name);`,
    );
    const watched = (hook, event, fields) =>
      box.run(
        'node',
        ['--require', '../watch.cjs', `${PACKAGE_ROOT}/dist/hooks/${hook}.cjs`, '--adapter', session.host],
        {
          input: JSON.stringify(session.payload(event, fields)),
        },
      );
    const edit = { tool_name: 'Write', tool_input: { file_path: 'README.md' } };
    const command = { tool_name: 'Bash', tool_input: { command: 'npm test' } };
    expect(watched('user-prompt-submit', 'UserPromptSubmit', { prompt: 'Fix the parser' })).toEqual(QUIET);
    expect(watched('post-tool-use', 'PostToolUse', edit)).toEqual(QUIET);
    expect(watched('post-tool-use', 'PostToolUse', command)).toEqual(QUIET);
    expect(watched('pre-compact', 'PreCompact').stderr).toContain('spawn git');
    expect(box.capsules()[0]).toMatchObject({
      work: { touched_files: ['README.md'] },
      repo: { dirty: false },
    });
  });

  test('a git that never answers is given up on, and the state of the checkout is unknown', () => {
    const box = scratch();
    const session = agent(box);
    session.prompt('Fix the parser');
    // Its child keeps the pipes open, as a credential helper would, until the scratch folder goes.
    box.program('git', `(while [ -d '${box.bin}' ]; do sleep 1; done) & wait`);
    session.preCompact();
    expect(box.capsules()[0].repo).toMatchObject({
      dirty: null,
      unknown_reason: expect.stringMatching(/git took more than/),
    });
    expect(session.start('compact')).toMatch(/Fix the parser.*unknown/is);
  });
});

test('A 575 MB transcript silently gave nothing: its end is read, and a missing one or a FIFO costs nothing', () => {
  const box = scratch();
  box.write('.harnery.yaml', 'transcript: counters\n');
  const session = agent(box);
  const transcript_path = box.path('../transcript.jsonl');
  const reply = JSON.stringify({ type: 'assistant', message: { usage: { input_tokens: 123_456 } } });
  box.write(transcript_path, '');
  // Longer than any string that Node can make, so that reading it whole cannot pass.
  fs.truncateSync(transcript_path, 575_000_000);
  fs.appendFileSync(transcript_path, `\n${reply}\n${reply.replace('123', '999').slice(0, -2)}`);
  session.send('UserPromptSubmit', { prompt: 'First', transcript_path });
  expect(session.status().latest_context).toMatchObject({ used_tokens: 123_456, source: 'transcript' });

  fs.rmSync(transcript_path);
  session.send('UserPromptSubmit', { prompt: 'Second', transcript_path });
  box.run('mkfifo', [transcript_path]);
  session.send('UserPromptSubmit', { prompt: 'Third', transcript_path });
  expect(session.compact()).toMatch(/^(?=.*Second)(?=.*Third)/s);
});

test('for a file over the fingerprint limit, size and time stand in', () => {
  const box = scratch();
  const session = agent(box);
  const sizes = { 'at-limit.bin': MAX_FINGERPRINT_BYTES, 'over-limit.bin': MAX_FINGERPRINT_BYTES + 1 };
  for (const [file, size] of Object.entries(sizes)) {
    box.write(file, '');
    fs.truncateSync(box.path(file), size);
  }
  session.preCompact();
  expect(session.start('compact')).not.toContain('Changed since');
  for (const file of Object.keys(sizes)) fs.utimesSync(box.path(file), 1, 1);
  const [, drift] = session.start('compact').split('Changed since the checkpoint');
  expect(drift).toContain('over-limit.bin');
  expect(drift).not.toContain('at-limit.bin');
});

test('FIFOs, devices and dangling links in the checkout cannot hang a hook', () => {
  const box = scratch();
  const session = agent(box);
  box.commit('Add files', { 'now-a-fifo': 'text\n', 'now-a-device': 'text\n' });
  for (const file of ['now-a-fifo', 'now-a-device']) fs.rmSync(box.path(file));
  box.run('mkfifo', ['now-a-fifo', 'new-fifo', 'AGENTS.md']);
  const links = { 'now-a-device': '/dev/zero', dangling: 'nowhere', loop: 'loop', 'to-fifo': 'new-fifo' };
  for (const [link, target] of Object.entries(links)) fs.symlinkSync(target, box.path(link));
  const names = ['now-a-fifo', ...Object.keys(links)];
  for (const name of ['new-fifo', 'loop']) session.tool('Edit', { file_path: box.path(name) });
  expect(session.compact()).toContain('unknown for the contents of 1 file');
  expect(box.capsules()[0].repo.changed_files.sort()).toEqual(names.sort());
  box.run('mkfifo', ['.harnery.yaml']);
  expect(session.compact()).toBe('');
});
