import { Agent } from '../../support/agent.ts';
import { Scratch } from '../../support/scratch.ts';
import { grade, readSessions } from './corpus.ts';

const COMPACTIONS = 5;
/** The agent works on one turn in so many, and only answers on the others. */
const WORK_EVERY = 6;
const FOLDERS = ['api/handlers', 'core/services', 'jobs/workers', 'ui/components'];
const NAMES = ['accounts', 'notifications', 'scheduling', 'validation', 'reporting'];
const REPLY = [
  'I made the change and added tests for the empty case and for a timeout. The handler now validates its input before it opens a transaction, and the service returns a typed error where it used to throw.',
  'One test still fails: it expects three attempts and gets four, which looks like an off-by-one in the retry loop. The loop counts the first call as a retry, so the fix is either there or in the default setting.',
  'I have not touched the documentation yet. Next I will fix the loop, run the whole suite again and then update the page on configuration.',
].join('\n\n');
const COLUMNS = ['part', 'language', 'sessions', 'bytes quoted', 'rules kept', 'newest first', 'violations'];

/** Plays every session through the built hooks, and prints how many of its rules the last briefing holds. */
export async function reportRetention(parts = ['tuning', 'held-out'], listMisses = false) {
  const rows = [COLUMNS];
  const misses = [];
  for (const part of parts) {
    const results = readSessions(part).map(measure);
    for (const language of new Set(results.map(({ session }) => session.language))) {
      rows.push([part, language, ...totals(results.filter(({ session }) => session.language === language))]);
    }
    rows.push([part, 'all', ...totals(results)]);
    for (const { session, missed, violations } of results) {
      misses.push(...missed.map((rule) => `${part}/${session.file}: missed: ${rule}`));
      misses.push(
        ...violations.map(({ rule }) => `${part}/${session.file}: shown without its reversal: ${rule}`),
      );
    }
  }
  console.log(
    `Rules in the briefing after ${COMPACTIONS} compactions (6,000 bytes, model-labelled sessions)`,
  );
  const widths = COLUMNS.map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  for (const row of rows)
    console.log(
      row
        .map((cell, column) => cell.padEnd(widths[column]))
        .join('  ')
        .trimEnd(),
    );
  console.log('A violation is a reversed rule that is shown without its reversal.');
  if (listMisses) for (const miss of misses) console.log(miss);
}

function measure(session) {
  const quotedLines = lastBriefing(session.prompts)
    .split('\n')
    .filter((line) => line.startsWith('>'));
  const quoted = quotedLines.map((line) => line.slice(2)).join('\n');
  const bytes = Buffer.byteLength(quotedLines.join('\n'));
  const baseline = newestFirst(session.prompts, bytes);
  return { session, bytes, ...grade(session, quoted), baselineMissed: grade(session, baseline).missed };
}

function lastBriefing(prompts) {
  const box = new Scratch();
  try {
    const agent = new Agent(box, 'claude-code', 'retention');
    const compactAt = Array.from({ length: COMPACTIONS }, (_, n) =>
      Math.ceil((prompts.length * (n + 1)) / COMPACTIONS),
    );
    let briefing = '';
    agent.start();
    for (const [index, prompt] of prompts.entries()) {
      agent.prompt(prompt);
      if (index % WORK_EVERY === 0) work(agent, index / WORK_EVERY);
      if (compactAt.includes(index + 1)) briefing = agent.compact();
      agent.reply(REPLY);
    }
    return briefing;
  } finally {
    box.remove();
  }
}

/** Enough to give every other section of the briefing something to say. */
function work(agent, round) {
  const file = `${FOLDERS[round % FOLDERS.length]}/${NAMES[round % NAMES.length]}`;
  agent.edit(`src/${file}.ts`, `export const round = ${round};\n`);
  agent.edit(`test/${file}.test.ts`, `// round ${round}\n`);
  if (round % 2 === 0) {
    const output = `FAIL test/${file}.test.ts > retries a failed call\nAssertionError: expected 4 to be 3\nTests  1 failed | 41 passed (42)`;
    agent.shell('npm test', { exit: 1, output });
  } else agent.shell('npm run lint', { output: 'Checked 42 files. No fixes applied.' });
  if (round % 5 === 0)
    agent.shell('npx tsc --noEmit', {
      exit: 2,
      output: `src/${file}.ts(14,7): error TS2322: Type 'string' is not assignable to type 'number'.`,
    });
  if (round % 4 !== 3) return;
  const message = `Rework ${file}`;
  const commit = agent.box.commit(message);
  agent.shell(`git commit -am "${message}"`, { output: `[main ${commit.slice(0, 7)}] ${message}` });
  agent.checklist({
    [message]: 'completed',
    'Cover the empty case with a test': 'completed',
    'Fix the off-by-one in the retry loop': 'in_progress',
    'Update the documentation': 'pending',
  });
}

/** The newest whole prompts that fit in the bytes that the briefing gave to the user's words. */
function newestFirst(prompts, maxBytes) {
  const kept = [];
  let room = maxBytes;
  for (const prompt of prompts.toReversed()) {
    const bytes = Buffer.byteLength(`> turn 00: ${prompt}\n`);
    if (bytes > room) continue;
    room -= bytes;
    kept.unshift(prompt);
  }
  return kept.join('\n');
}

function totals(results) {
  const sum = (count) => results.reduce((total, result) => total + count(result).length, 0);
  const rules = sum(({ session }) => session.rules);
  const kept = (missed) => `${rules - missed}/${rules} (${((100 * (rules - missed)) / rules).toFixed(0)}%)`;
  return [
    String(results.length),
    String(Math.round(results.reduce((total, { bytes }) => total + bytes, 0) / results.length)),
    kept(sum(({ missed }) => missed)),
    kept(sum(({ baselineMissed }) => baselineMissed)),
    `${sum(({ violations }) => violations)}/${sum(({ session }) => session.reversed)}`,
  ];
}
