import fs from 'node:fs';
import { locate } from '../../src/base/project/locate.ts';
import { openProject } from '../../src/base/project/project.ts';
import { createCheckpoint } from '../../src/capsule/create.ts';
import { addDecision, addItem } from '../../src/tasks/entries.ts';
import { openLedger } from '../../src/tasks/ledger/ledger.ts';
import { createTask } from '../../src/tasks/tasks.ts';
import { Agent } from '../support/agent.ts';
import { PACKAGE_ROOT, Scratch } from '../support/scratch.ts';

const boxes = [];

export function removeRepositories() {
  for (const box of boxes.splice(0)) box.remove();
}

export function repository({ files = 1000, dirty = 20 } = {}) {
  const box = new Scratch({ commit: false });
  boxes.push(box);
  const name = (index) => `src/module-${index % 100}/file-${index}.ts`;
  const content = (index) =>
    `import './file-${(index + 100) % files}.ts';\n${`export const value = ${index};\n`.repeat(40)}`;
  for (let index = 0; index < files; index++) {
    box.write(name(index), content(index));
    // Git reads again every file that is as new as its index.
    fs.utimesSync(box.path(name(index)), 1e9, 1e9);
  }
  box.git('config', 'gc.auto', '0');
  box.commit('First commit');
  for (let index = 0; index < dirty; index++) box.write(name(index), `${content(index)}// changed\n`);
  return box;
}

/** A session of ten turns, each with a prompt, edits, a check and a reply. */
export function workingSession(box, host = 'claude-code', id = 'bench') {
  const session = new Agent(box, host, id);
  session.start();
  for (let turn = 0; turn < 10; turn++) {
    session.prompt(`Change module ${turn} so that it retries. Keep the public names as they are.`);
    session.tool('Edit', { file_path: box.path(`src/module-${turn}/file-${turn}.ts`) });
    session.shell(turn % 2 ? 'npm test' : 'npm run lint', {
      exit: turn % 2,
      output: 'Error: expected 3, got 4',
    });
    session.reply(`Module ${turn} retries now.`);
  }
  return session;
}

/** Repeats the session's own journal lines, over 300 files, and lets a hook fold them as hooks would have on the way. */
export function growJournal(session, events, prompts) {
  const { box } = session;
  const journal = box.files('.harnery/context').find((file) => file.endsWith('journal.jsonl'));
  const lines = box
    .read(journal)
    .split('\n')
    .filter((line) => /"type":"(prompt|edit|command|reply)"/.test(line));
  const tools = lines.filter((line) => /"type":"(edit|command)"/.test(line));
  const turn = lines.filter((line) => !tools.includes(line));
  // A prompt and its reply open each turn.
  const turnLength = Math.floor(events / prompts);
  const lineAt = (index) =>
    prompts > 0 && index % turnLength < 2
      ? turn[(Math.floor(index / turnLength) * 2 + (index % turnLength)) % turn.length].replace(
          /module \d+/,
          `module ${index}`,
        )
      : tools[index % tools.length].replace(/file-\d+/, `file-${Math.floor(index / 2) % 300}`);
  fs.appendFileSync(
    box.path(journal),
    `${Array.from({ length: events }, (_, index) => lineAt(index)).join('\n')}\n`,
  );
  session.compact();
}

/** Gives a function that puts the store back as it is now, so that a new store stays new from round to round. */
export function storeRestorer(box) {
  const [store, copy] = [box.path('.harnery'), box.path('../store-copy')];
  fs.cpSync(store, copy, { recursive: true });
  return () => {
    for (const name of ['context', 'streams', 'events.jsonl', 'ledger.json', 'pruning.json']) {
      fs.rmSync(`${store}/${name}`, { recursive: true, force: true });
    }
    fs.cpSync(copy, store, { recursive: true });
    // Otherwise the next checkpoint's fsync would pay for the copy.
    box.run('sync', []);
  };
}

/** The same hook job, from a copy of the package that cannot keep compiled code, as in a read-only installation. */
export function withoutCodeCache(job) {
  const [dist, copy] = [`${PACKAGE_ROOT}/dist`, job.box.path('../uncached/dist')];
  fs.cpSync(dist, copy, { recursive: true, filter: (file) => file !== `${dist}/cache` });
  fs.writeFileSync(`${copy}/cache`, '');
  job.box.write(`${job.box.home}/.local/share/harn/cache`, '');
  return { ...job, args: job.args.map((argument) => argument.replace(dist, copy)) };
}

/** Thousands of processes would take minutes, so these go through the writer's own function. */
export async function addCheckpoints(box, amount, describe) {
  const project = await openProject(locate(box.repo));
  for (let index = 0; index < amount; index++) {
    const { sessionId, ...request } = describe(index);
    await createCheckpoint(
      project,
      { sessionId, adapterId: 'codex' },
      { reason: 'manual', author: 'agent', skipCheckout: true, ...request },
    );
  }
}

/** Each with two open items and a decision. */
export async function addTasks(box, amount) {
  const project = await openProject(locate(box.repo));
  const ledger = openLedger(project.store);
  for (let index = 0; index < amount; index++) {
    const task = createTask(project, ledger, `Make module ${index} retry`);
    for (const type of ['todo', 'risk']) addItem(project, ledger, task, type, `A ${type} of module ${index}`);
    addDecision(project, ledger, task, { text: 'Use full jitter', why: 'Equal jitter bunched the retries' });
  }
}
