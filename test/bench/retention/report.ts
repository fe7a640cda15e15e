import { locate } from '../../../src/base/project/locate.ts';
import { openProject } from '../../../src/base/project/project.ts';
import { sessionFiles } from '../../../src/base/store/layout.ts';
import { appendRecords } from '../../../src/base/store/records.ts';
import { entriesFor } from '../../../src/session/record/record.ts';
import { Agent } from '../../support/agent.ts';
import { Scratch } from '../../support/scratch.ts';
import { grade, padded, readSessions } from './corpus.ts';
import { eventsOf } from './events.ts';

const PARTS = ['tuning', 'held-out', 'dialogues', 'unseen'];
const LONG_SESSION = 900;
const COLUMNS = ['part', 'turns', 'sessions', 'bytes quoted', 'kept', 'newest first', 'violations'];

/** Prints how many of each session's rules, decisions and findings the briefing after a compaction holds. */
export async function reportRetention() {
  const rows = [COLUMNS];
  const all = PARTS.flatMap(readSessions);
  for (const part of PARTS) {
    for (const length of [undefined, LONG_SESSION]) {
      const results = [];
      for (const session of readSessions(part))
        results.push(await measure(length ? padded(session, length, all) : session));
      rows.push([part, ...totals(results)]);
    }
  }
  console.log('What the briefing keeps (default budget, model-labelled sessions)');
  const widths = COLUMNS.map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  for (const row of rows)
    console.log(
      row
        .map((cell, column) => cell.padEnd(widths[column]))
        .join('  ')
        .trimEnd(),
    );
  console.log('A violation is a reversed rule that is shown without its reversal.');
}

async function measure(session) {
  const quotedLines = (await lastBriefing(session)).split('\n').filter((line) => /^[>|]/.test(line));
  const quoted = quotedLines.map((line) => line.slice(2)).join('\n');
  const bytes = Buffer.byteLength(quotedLines.join('\n'));
  const baseline = newestFirst(session.turns, bytes);
  return { session, bytes, ...grade(session, quoted), baselineMissed: grade(session, baseline).missed };
}

/** A process for each of 900 turns would take minutes, so the journal is written here. The built hooks fold and brief. */
async function lastBriefing(session) {
  const box = new Scratch();
  try {
    const agent = new Agent(box, 'claude-code', 'retention');
    agent.start();
    const project = await openProject(locate(box.repo));
    const events = eventsOf(session).slice(0, -1);
    const entries = [];
    for (const [index, event] of events.entries()) {
      const at = new Date(Date.now() - 1000 * (events.length - index)).toISOString();
      entries.push(
        ...(await entriesFor(project, { ...event, cwd: box.repo }, { at, modifiedAt: () => null })),
      );
    }
    appendRecords(project.store, sessionFiles(project.store, agent.id).journal, entries);
    return agent.compact();
  } finally {
    box.remove();
  }
}

/** The newest whole prompts that fit in the bytes that the briefing gave to the dialogue. */
function newestFirst(turns, maxBytes) {
  const kept = [];
  let room = maxBytes;
  for (const { prompt } of turns.toReversed()) {
    const bytes = Buffer.byteLength(`> turn 00: ${prompt}\n`);
    if (bytes > room) continue;
    room -= bytes;
    kept.unshift(prompt);
  }
  return kept.join('\n');
}

function totals(results) {
  const sum = (count) => results.reduce((total, result) => total + count(result), 0);
  const mean = (count) => String(Math.round(sum(count) / results.length));
  const rules = sum(({ session }) => session.rules.length);
  const kept = (missed) => `${rules - missed}/${rules} (${((100 * (rules - missed)) / rules).toFixed(0)}%)`;
  return [
    mean(({ session }) => session.turns.length),
    String(results.length),
    mean(({ bytes }) => bytes),
    kept(sum(({ missed }) => missed.length)),
    kept(sum(({ baselineMissed }) => baselineMissed.length)),
    `${sum(({ violations }) => violations.length)}/${sum(({ session }) => session.reversed.length)}`,
  ];
}
