// node scripts/run-ts.mjs test/release/write-store.ts NAME
// Plays some sessions through the built package, and keeps their store as test/fixtures/NAME.
import fs from 'node:fs';
import path from 'node:path';
import { Agent } from '../support/agent.ts';
import { PACKAGE_ROOT, Scratch } from '../support/scratch.ts';
import { ClaudeLog } from '../support/transcripts.ts';

const [name] = process.argv.slice(2);
const target = path.join(PACKAGE_ROOT, 'test/fixtures', name ?? '');
if (!name || fs.existsSync(target))
  throw new Error('Name a fixture that does not exist yet. A released one never changes.');

const box = new Scratch();
try {
  play(box);
  for (const file of box
    .files('.harnery')
    .filter((each) => !/\.gitignore$|\/(?:live|logs|settings)\//.test(each))) {
    const copy = path.join(target, path.relative('.harnery', file));
    fs.mkdirSync(path.dirname(copy), { recursive: true });
    fs.writeFileSync(copy, box.read(file).replaceAll(box.root, '/home/dev'));
  }
} finally {
  box.remove();
}

function play(box) {
  new ClaudeLog(box, 'imported').prompt('Rename the config loader.').edit('loader.ts').hitLimit().save();
  box.harn(['import', 'imported']);

  const first = new Agent(box, 'claude-code', 'first');
  first.start();
  first.prompt('Add retry with backoff. No new dependencies.');
  first.harn(['task', 'create', 'Add retries']);
  first.harn(['task', 'start', '1']);
  first.harn(['pin', '--project', 'Never edit vendor/']);
  first.harn(['pin', 'Answer briefly']);
  first.edit('backoff.ts');
  first.checklist({ 'Write the helper': 'completed', 'Wire the flags': 'pending' });
  first.shell('npm run lint');
  first.shell('npm test', { exit: 1, output: 'Error: expected 3, got 4' });
  first.shell('git push origin main');
  first.reply('Shall I use full jitter?');
  first.prompt('yes');
  first.tool(
    'AskUserQuestion',
    { questions: [{ question: 'How many tries?' }] },
    { answers: { 'How many tries?': 'Five' } },
  );
  first.harn([
    'checkpoint',
    'create',
    'Backoff is in',
    '--next',
    'Add --retries',
    '--include-diff',
    '--sensitivity',
    'project',
  ]);
  first.compact('We added retries.');
  first.hitLimit();
  first.end();

  const second = new Agent(box, 'codex', 'second');
  second.start();
  second.harn(['resume']);
  second.prompt('Finish the flags.');
  second.edit('flags.ts');
  second.end();
}
