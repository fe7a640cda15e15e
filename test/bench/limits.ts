import fs from 'node:fs';
import { cloneSession, DAY } from '../cleanup/old-store.ts';
import { Agent } from '../support/agent.ts';
import { addCheckpoints, growJournal, repository, storeRestorer, workingSession } from './fixtures.ts';
import { briefing, checkpoint, cliJob, hookJob } from './measure.ts';

const bareStatus = ({ box }) => ({ box, program: 'git', args: ['status'] });

function withUntracked(amount, nameOf) {
  const session = workingSession(repository());
  for (let index = 0; index < amount; index++) {
    const file = session.box.path(nameOf(index));
    if (index < 1000) session.box.write(file, '');
    else fs.closeSync(fs.openSync(file, 'w'));
  }
  return session;
}

/** What each stated limit costs, at a usual size and at ten times that. */
export const LIMIT_GROUPS = {
  async untracked() {
    const usual = checkpoint(workingSession(repository()));
    const inFolder = (index) => `data/part-${index % 1000}/row-${index}.json`;
    const cases = [
      ['20,000 in a folder', withUntracked(20_000, inFolder)],
      ['200,000 in a folder', withUntracked(200_000, inFolder)],
      ['200,000 among tracked', withUntracked(200_000, (index) => `src/module-${index % 100}/${index}.o`)],
    ];
    return [
      ['Checkpoint: no untracked files', usual],
      ...cases.flatMap(([name, session]) => {
        const status = bareStatus(session);
        return [
          [`Bare git status: ${name}`, status],
          [`Checkpoint: ${name}`, checkpoint(session), (ratioOf) => 2 * ratioOf(status) + ratioOf(usual)],
          [`Briefing: ${name}`, briefing(session)],
        ];
      }),
    ];
  },

  async 'huge-file'() {
    return [11, 110].map((megabytes) => {
      const session = workingSession(repository());
      session.box.write('src/module-1/file-1.ts', Buffer.alloc(megabytes * 2 ** 20, 'a line of data\n'));
      return [`Checkpoint: one file of ${megabytes} MB`, checkpoint(session)];
    });
  },

  async history() {
    return [500, 5000].flatMap((prompts) => {
      const session = workingSession(repository());
      growJournal(session, 10 * prompts, prompts);
      return [
        [`harn timeline: ${prompts} prompts`, cliJob(session.box, ['timeline'], /turn \d+/)],
        [`harn recall: ${prompts} prompts`, cliJob(session.box, ['recall', 'retries'], /matches/)],
      ];
    });
  },

  async pruning() {
    const rows = [];
    for (const scale of [1, 10]) {
      const live = workingSession(repository());
      live.box.write('.harnery.yaml', 'checkpoints:\n  on_stop: true\nretention:\n  max_total_mb: 1\n');
      await addCheckpoints(live.box, 100 * scale, () => ({
        sessionId: live.id,
        reason: 'stop',
        author: 'hook',
      }));
      let replies = 0;
      const reply = () => ({ last_assistant_message: `Step ${replies++}` });
      rows.push([`Stop: ${100 * scale} checkpoints, live`, hookJob(live, 'Stop', reply)]);

      const ended = new Agent(repository(), 'claude-code', 'ended');
      const { box } = ended;
      ended.prompt('Some finished work');
      ended.end();
      cloneSession(box, ended.id, 120 * scale, () => 10 * DAY);
      box.write('.harnery.yaml', 'retention:\n  max_total_mb: 1\n');
      // After two ends the sweep has measured the store, and the next one prunes.
      for (let run = 0; run < 2; run++) ended.end();
      rows.push([
        `SessionEnd: ${120 * scale} sessions, 1 MB cap`,
        hookJob(ended, 'SessionEnd', {}, { before: storeRestorer(box) }),
      ]);
    }
    return rows;
  },
};
