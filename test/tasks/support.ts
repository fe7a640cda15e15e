import { ulid } from 'ulid';
import { expect } from 'vitest';

export const LOG = '.harnery/events.jsonl';

export function events(box) {
  return box
    .read(LOG)
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

/** Appends to the log directly, for tests that need more entries than there is time to type. */
export function logEvents(box, list) {
  const lines = list.map((event) =>
    JSON.stringify({ schema_version: 1, at: new Date().toISOString(), ...event }),
  );
  box.write(LOG, `${box.exists(LOG) ? box.read(LOG) : ''}${lines.join('\n')}\n`);
}

/** Open tasks, numbered from 1. Gives their ULIDs. */
export function seedTasks(box, ...titles) {
  const created = titles.map((title, index) => ({
    type: 'task.created',
    task_id: ulid(),
    number: index + 1,
    title,
  }));
  box.write('.harnery/.gitignore', '*\n!/shared/\n!/shared/*.json\n');
  logEvents(box, created);
  return created.map(({ task_id }) => task_id);
}

/** The command fails, says why, and leaves the store as it was. */
export function expectRefusal(box, args, message) {
  const before = box.storedText();
  const { status, stdout, stderr } = box.tryHarn(args);
  expect({ status, stdout }).toEqual({ status: 1, stdout: '' });
  expect(stderr).toContain(message);
  expect(box.storedText()).toBe(before);
}
