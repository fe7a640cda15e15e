import { expect, test } from 'vitest';
import { agent, scratch } from '../../support/index.ts';

test('a later pass clears a failure, in another spelling and of a narrower run, but not of another folder', () => {
  const session = agent(scratch());
  session.shell('npm test -- parser', { exit: 1, output: 'Error: narrow' });
  session.shell('npm test', { exit: 1, output: 'Error: wide' });
  session.shell('cd web && npm test', { exit: 1, output: 'Error: web' });
  session.shell('CI=1 npm run test --silent');
  const briefing = session.compact();
  expect(briefing).toContain(
    '- FAILED `cd web && npm test` (exit 1); nothing has changed since\n  | Error: web\n- passed `CI=1',
  );
  expect(briefing).not.toMatch(/narrow|wide/);
});

test('a failed chain is shown with its cause, and a step that did not start is not shown', () => {
  const session = agent(scratch());
  session.shell('npm test && git commit -am x', { exit: 1, output: 'Error: 3 is not 4' });
  session.shell('cd web && make test && git push', { exit: 1, output: 'error: failed to push some refs' });
  const briefing = session.compact();
  expect(briefing).toMatch(
    /- FAILED `npm test && git commit -am x` \(exit 1; which step failed is not known\).*\n {2}\| Error: 3 is not 4/,
  );
  expect(briefing).toContain('- passed `cd web && make test && git push` (from its output)');
  expect(briefing).toContain('Already done\n- failed: `git push`\n  | error: failed to push');
});

test('a narrower pass leaves a wider failure standing', () => {
  const session = agent(scratch());
  session.shell('pytest', { exit: 1 });
  session.shell('pytest tests/one.py');
  expect(session.compact()).toContain('- FAILED `pytest` (exit 1)');
});

test('with no exit code, or a hidden one, the output decides, and the briefing says so', () => {
  const box = scratch();
  box.write('.harnery.yaml', 'checks: [./go.sh]\n');
  const [codex, claude] = [agent(box, 'codex', 'a'), agent(box, 'claude-code', 'b')];
  codex.shell('pytest -q', { output: '1 failed, 3 passed' });
  codex.shell('./go.sh', { output: 'one\ntwo\nthree\nfour' });
  expect(codex.compact()).toMatch(
    /FAILED `pytest -q` \(from its output\).*\n.*1 failed, 3 passed\n- outcome unknown: `.\/go.sh` \(the host gave no exit code\).*\n {2}\| two\n {2}\| three\n {2}\| four/,
  );
  claude.shell('npm test 2>&1 | tail -1', { output: '2 passing' });
  claude.shell('npx tsc | tail');
  claude.shell('cargo test', { exit: 127, output: 'bash: cargo: command not found' });
  const briefing = claude.compact();
  expect(briefing).toContain('- passed `npm test 2>&1 | tail -1` (from its output)');
  expect(briefing).toContain(
    '- outcome unknown: `npx tsc | tail` (a pipe or another command hid the exit code)',
  );
  expect(briefing).toContain('- did not run: `cargo test`\n  | bash: cargo: command not found');
  expect(box.capsules().at(-1).work.commands.at(-1)).toMatchObject({ outcome: 'unknown', did_not_run: true });
});

test('a command that fails after a here-document is listed, and one that only looks is not', () => {
  const session = agent(scratch());
  session.shell("cat > repro.js <<'EOF'\nthrow 1\nEOF\nnode repro.js", { exit: 1 });
  session.shell('git branch -vv | grep gone', { exit: 1 });
  const briefing = session.compact();
  expect(briefing).toContain("- `cat > repro.js <<'EOF' node repro.js` (exit 1)");
  expect(briefing).not.toContain('gone');
});

test('when effects do not all fit, what must not be repeated stays', () => {
  const box = scratch();
  box.write('.harnery.yaml', 'briefing: {max_bytes: 1000}\n');
  const session = agent(box);
  session.shell('gh pr create --fill', { output: 'https://github.com/o/r/pull/412' });
  for (const name of ['a', 'b', 'c', 'd']) session.shell(`npm install ${name.repeat(250)}`);
  const briefing = session.compact();
  expect(briefing).toContain('- opened pull request #412');
  expect(briefing).toMatch(/Left out: .*commands?/);
});

test("lasting commands and background work are named, and files' contents are never kept", () => {
  const box = scratch();
  const session = agent(box);
  session.shell('git commit -m "Add it"', { output: '[main 3da23c1] Add it\n 1 file changed' });
  session.shell('git push', { exit: 1, output: 'rejected' });
  session.shell('npm run dev', { background: true });
  session.shell('python worker.py > log 2>&1 &');
  session.shell("cat > notes.txt <<'EOF'\nWRITTEN CONTENT\nnpm test\nEOF");
  session.shell('cat notes.txt', { output: 'READ CONTENT' });
  expect(session.compact()).toContain(
    [
      '- committed 3da23c1 "Add it"',
      '- failed: `git push`',
      '  | rejected',
      '- started in the background, result not known: `npm run dev`',
      '- started in the background, result not known: `python worker.py > log 2>&1 &`',
    ].join('\n'),
  );
  expect(box.storedText()).not.toContain('CONTENT');
});

test("a subagent's effects are the session's too, but its checks are not", () => {
  const session = agent(scratch());
  session.subagent('helper').shell('npm test && git push origin main');
  const briefing = session.compact();
  expect(briefing).toContain('- pushed main to origin');
  expect(briefing).not.toContain('npm test');
});

test('a check that ends in a later turn than it began in may have seen an older tree', () => {
  const session = agent(scratch(), 'codex');
  for (const turn_id of ['one', 'two'])
    session.send('UserPromptSubmit', { turn_id, prompt: `Do ${turn_id}` });
  const run = { tool_name: 'Bash', tool_input: { command: 'pytest' }, tool_response: '3 passed in 90s' };
  session.send('PostToolUse', { turn_id: 'one', ...run });
  expect(session.compact()).toContain(
    '- passed `pytest` (from its output); whether it still holds is not known',
  );
});
