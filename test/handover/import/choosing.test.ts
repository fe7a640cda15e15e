import fs from 'node:fs';
import { expect, test } from 'vitest';
import { agent, CLI, scratch } from '../../support/index.ts';
import { ClaudeLog, CodexLog, sample, uuid } from '../../support/transcripts.ts';

const minutesAgo = (minutes) => ({ start: Date.now() - minutes * 60_000 });
const stuck = (box, number, request, options) =>
  new ClaudeLog(box, uuid(number), options).prompt(request).edit(`file-${number}.ts`).hitLimit().save();

test("sessions lists the project's own, with those of subdirectories and worktrees", () => {
  const box = scratch();
  box.git('worktree', 'add', '--quiet', '-b', 'side', '../elsewhere');
  box.git('init', '--quiet', 'vendor/nested');
  box.write('web/index.ts', '');
  stuck(box, 1, 'At the top', minutesAgo(50));
  stuck(box, 2, 'In a subdirectory', { cwd: box.path('web'), ...minutesAgo(40) });
  new CodexLog(box, uuid(3), { cwd: box.path('../elsewhere'), ...minutesAgo(30) })
    .prompt('In a worktree')
    .save();
  stuck(box, 4, 'In a project whose name starts alike', { cwd: `${box.repo}-web` });
  stuck(box, 5, 'In a repository inside this one', { cwd: box.path('vendor/nested') });
  new CodexLog(box, uuid(6), { meta: { source: { subagent: {} } } }).prompt('A subagent').save();
  new ClaudeLog(box, uuid(7))
    .add({ type: 'user', message: { content: '<command-name>/clear</command-name>' } })
    .save();
  const { stdout, stderr } = box.tryHarn(['sessions', '--json']);
  expect(stderr).toBe('');
  expect(JSON.parse(stdout)).toMatchObject([
    { title: 'In a worktree', stream: 'side', worktree: box.path('../elsewhere'), here: false },
    { title: 'In a subdirectory', files: ['web/file-2.ts'], state: 'limit', here: true },
    { title: 'At the top' },
  ]);
  expect(
    box
      .json(['import', '--all'])
      .map(({ session_id }) => session_id)
      .sort(),
  ).toEqual([1, 2, 3].map(uuid));
  expect(box.harn(['resume'], { cwd: '../elsewhere' })).toContain('In a worktree');
});

test('resume imports only the work that is meant, and never its caller', () => {
  const box = scratch();
  stuck(box, 1, 'Migrate the billing tables', minutesAgo(90));
  stuck(box, 2, 'Add retries to the uploader', minutesAgo(60));
  new ClaudeLog(box, uuid(3), minutesAgo(30)).prompt('What time is it?').reply('Noon.').save();
  stuck(box, 4, 'Run harn resume and carry on', minutesAgo(1));
  const env = { CLAUDE_CODE_SESSION_ID: uuid(4) };
  expect(box.harn(['resume'], { env })).toMatch(/^> Add retries to the uploader/m);
  expect(box.capsules()).toHaveLength(1);
  // The caller hits a limit in its turn, with no hooks. It has what it took over.
  const briefing = box.harn(['resume']);
  expect(briefing).toMatch(/^> .*Run harn resume/m);
  expect(briefing).toMatch(/^> .*Add retries/m);
  expect(box.harn(['resume', 'billing', 'tables'])).toMatch(/^> Migrate the billing tables/m);
  expect(box.harn(['resume', uuid(3).slice(0, 8)])).toContain('Noon.');
});

test('a host that does not name the session to its shell is still not its own candidate', () => {
  const box = scratch();
  stuck(box, 1, 'Add retries', { start: Date.parse('2026-12-26T08:00:00Z') });
  box.write(`${box.home}/.gemini/tmp/repo/.project_root`, box.repo);
  box.write(`${box.home}/.gemini/tmp/repo/chats/session-1.jsonl`, sample('gemini/session.jsonl', box.repo));
  expect(box.harn(['resume'], { env: { GEMINI_CLI: '1' } })).toMatch(/^> Add retries/m);
});

test('a later record wins, a later transcript wins, and one that has grown is read again', () => {
  const box = scratch();
  stuck(box, 1, 'Given up before harn came');
  const session = agent(box);
  session.prompt('Recorded by hooks');
  session.edit('a.ts');
  session.reply();
  session.end();
  expect(box.harn(['resume'])).toMatch(/^> Recorded by hooks/m);
  expect(box.harn(['sessions'])).toMatch(/^\* .*Recorded by hooks/m);
  const later = stuck(box, 2, 'Started with hooks off', minutesAgo(0));
  expect(box.harn(['resume'])).toMatch(/^> Started with hooks off/m);
  later.prompt('And after the limit was over').hitLimit().save();
  expect(box.harn(['resume'])).toMatch(/^> And after the limit was over/m);
});

test('work on another branch stays there, and a branch that the session made itself is its own', () => {
  const box = scratch();
  stuck(box, 1, 'Left on main');
  box.git('checkout', '--quiet', '--orphan', 'unrelated');
  box.commit('Another start');
  expect(box.harn(['resume'])).not.toContain('Left on main');
  new CodexLog(box, uuid(2), { meta: { git: { branch: 'main' } }, ...minutesAgo(0) })
    .prompt('Branch off')
    .save();
  expect(box.harn(['resume'])).toContain('Branch off');
});

test('handoff imports and starts the host, and that session passes the work on in its turn', () => {
  const box = scratch();
  stuck(box, 1, 'Add retries. Never edit vendor/.', minutesAgo(60));
  box.program('codex', `printf %s "$2" > ${box.root}/prompt`);
  expect(box.tryHarn(['handoff', '--to', 'codex'])).toMatchObject({ status: 0 });
  const prompt = box.read('../prompt');
  expect(prompt).toMatch(/checkout at the time is unknown.*Never edit vendor/s);
  expect(box.harn(['handoff', '--to', 'codex', '--print'])).toContain('checkout at the time is unknown');
  new CodexLog(box, uuid(2), minutesAgo(0)).prompt(prompt).shell('npm test', { exit: 1 }).save();
  const briefing = box.harn(['handoff', '--to', 'claude-code', '--print']);
  expect(briefing).toMatch(/\(codex, .*Never edit vendor.*FAILED `npm test`/s);
  expect(briefing).not.toMatch(/^> .*harn: checkpoint/m);
});

test('a forgotten session comes back only when it is named, and its fork does not bring it back', () => {
  const box = scratch();
  const parent = stuck(box, 1, 'A private matter');
  box.harn(['resume']);
  expect(box.harn(['forget', '--session', uuid(1)])).toContain("The host's own copy of the session remains");
  parent.prompt('More of it').save();
  expect(box.json(['sessions'])).toEqual([]);
  expect(box.harn(['resume'])).not.toContain('private');
  expect(box.tryHarn(['import', '--all']).status).toBe(1);
  box.harn(['gc']);

  const fork = new ClaudeLog(box, uuid(2));
  fork.add({ type: 'user', message: { content: 'A private matter' }, forkedFrom: { sessionId: uuid(1) } });
  fork.prompt('Something else').edit('b.ts').save();
  box.harn(['import', '--all']);
  expect(box.storedText()).toContain('Something else');
  expect(box.storedText()).not.toContain('private');
  box.harn(['import', uuid(1)]);
  expect(box.harn(['resume', uuid(1)])).toContain('A private matter');
});

test('an import obeys the privacy settings, and so does the list', () => {
  const box = scratch();
  const token = `ghp_${'a1B2'.repeat(9)}`;
  const log = new ClaudeLog(box, uuid(1)).prompt(`Deploy PROJ-77 with ${token}`).edit('secrets/key.txt');
  log.shell(`GH_TOKEN=${token} npm test`, { exit: 1, output: 'Error: wrong answer' }).save();
  box.write('.harnery.yaml', 'privacy:\n  exclude_paths: [secrets/]\n  redact_patterns: [PROJ-\\d+]\n');
  const everything = () => box.harn(['sessions']) + box.harn(['resume']) + box.storedText();
  expect(everything()).toContain('Deploy');
  box.harn(['forget', '--all']);
  expect(everything()).not.toMatch(/a1B2|PROJ-77|key\.txt/);
  box.harn(['forget', '--all']);
  box.write('.harnery.yaml', 'privacy:\n  record_prompts: false\n  record_output: false\n');
  expect(everything()).not.toMatch(/Deploy|wrong answer/);
  expect(box.harn(['resume'])).toContain('FAILED');
});

test('two imports at once record the session once', async () => {
  const box = scratch();
  const { file } = stuck(box, 1, 'Only once');
  const runs = [0, 1, 2].map(() => box.start(process.execPath, [CLI, 'import', file]).done);
  expect((await Promise.all(runs)).map(({ status }) => status)).toEqual([0, 0, 0]);
  const [journal] = box.files('.harnery').filter((name) => name.endsWith('journal.jsonl'));
  expect(fs.readFileSync(box.path(journal), 'utf8').match(/"type":"prompt"/g)).toHaveLength(1);
});

test('an import that died before its checkpoint is finished by the next', () => {
  const box = scratch();
  const log = stuck(box, 1, 'Add retries');
  box.harn(['import', log.file]);
  log.prompt('Add jitter').reply('Done.').save();
  box.harn(['import', log.file]);
  for (const file of box.files('.harnery/context')) {
    if (/000002|state\.json/.test(file)) fs.rmSync(box.path(file));
    if (file.endsWith('journal.jsonl'))
      box.write(file, box.read(file).replace(/.*"type":"checkpoint".*\s*$/, ''));
  }
  box.harn(['import', log.file]);
  expect(box.capsules().at(-1).work.current_request).toBe('Add jitter');
});

test('a long import shows its progress on a terminal, and keeps the end of an endless output', () => {
  const box = scratch();
  const output = `${'a test that passed\n'.repeat(300_000)}Error: expected 3 attempts, got 4`;
  new ClaudeLog(box, uuid(1)).prompt('Run the tests').shell('npm test', { exit: 1, output }).save();
  expect(box.tryHarn(['import'])).toMatchObject({ status: 0, stderr: '' });
  box.write('../terminal.cjs', 'process.stderr.isTTY = true;');
  const { stderr } = box.run(process.execPath, ['--require', '../terminal.cjs', CLI, 'import', uuid(1)]);
  expect(stderr).toContain('Importing from Claude Code: 100%');
  expect(box.harn(['resume'])).toMatch(/FAILED `npm test`.*\n.*expected 3 attempts/);
});
