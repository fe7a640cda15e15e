import { expect, test } from 'vitest';
import { agent, CLI, PACKAGE_ROOT, scratch } from '../support/index.ts';
import { doctor } from './doctor/run-doctor.ts';

/** Runs a built script in a Node that claims to be something else. */
function pretending(box, claim, args) {
  box.write('../pretend.cjs', claim);
  return box.run(process.execPath, ['--require', '../pretend.cjs', ...args]);
}

test.each(['18.20.4', '20.9.0'])('Node %s gets one sentence, and a hook still exits 0', (version) => {
  const box = scratch();
  const claim = `Object.defineProperty(process.versions, 'node', { value: '${version}' })`;
  const said = { stdout: '', stderr: `harn needs Node 20.17 or later, and this is ${version}.\n` };
  expect(pretending(box, claim, [CLI, 'doctor'])).toEqual({ status: 1, ...said });
  expect(pretending(box, claim, [CLI, 'hook', 'stop'])).toEqual({ status: 0, ...said });
  expect(pretending(box, claim, [`${PACKAGE_ROOT}/dist/hooks/stop.cjs`])).toEqual({ status: 0, ...said });
});

test('on Windows init refuses, and writes nothing', () => {
  const box = scratch();
  const claim = `Object.defineProperty(process, 'platform', { value: 'win32' })`;
  const { status, stderr } = pretending(box, claim, [CLI, 'init', '--adapter', 'codex', '--yes']);
  expect({ status, stderr }).toEqual({
    status: 1,
    stderr: expect.stringContaining('cannot be installed on Windows'),
  });
  expect(box.exists('.codex')).toBe(false);
});

test('a Git that is too old is named by init, checkpoint, doctor and the briefing, and the work is kept', () => {
  const box = scratch();
  box.program(
    'git',
    '[ "$1" = version ] && echo git version 2.12.2 && exit; echo "Unknown option: $1" >&2; exit 129',
  );
  const sentence = /harn\sneeds\sGit\s2.18\sor\slater,\sand\sthis\sis\s2.12.2/;
  expect(box.tryHarn(['init', '--adapter', 'codex', '--yes']).stderr).toMatch(sentence);
  expect(box.tryHarn(['checkpoint']).stderr).toMatch(sentence);
  expect(doctor(box).message('git')).toMatch(sentence);
  const session = agent(box, 'codex');
  session.prompt('Fix the parser');
  expect(session.compact()).toMatch(new RegExp(`Fix the parser.*${sentence.source}`, 's'));
});

test('under a cap on virtual memory that rules out WebAssembly, work is recorded and compared', () => {
  const box = scratch();
  const session = agent(box);
  const { command } = session;
  session.command = (event) => `ulimit -v 4000000; ${command.call(session, event)}`;
  session.prompt('Fix the parser');
  session.edit('big.txt', 'a'.repeat(2 ** 21));
  session.preCompact();
  box.write('big.txt', 'b'.repeat(2 ** 21));
  expect(session.finishCompaction()).toMatch(/work state saved.*Fix the parser.*big.txt edited again/s);
  const run = (args) => box.run('sh', ['-c', 'ulimit -v 4000000; exec harn "$@"', 'sh', ...args]);
  expect(doctor(box, { run }).problems).toEqual([]);
});
