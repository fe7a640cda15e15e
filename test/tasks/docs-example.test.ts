import fs from 'node:fs';
import { expect, test } from 'vitest';
import { PACKAGE_ROOT, scratch } from '../support/index.ts';

const SEPARATOR = '=== next command ===\n';

test("the manual's day of work replays across two worktrees, with the output that it shows", () => {
  const page = fs.readFileSync(`${PACKAGE_ROOT}/docs/tasks.md`, 'utf8');
  const steps = [...page.matchAll(/^```console\n(.*?)^```/gms)]
    .flatMap(([, block]) => block.split(/^\$ /m).slice(1))
    .map((step) => step.split(/\n(.*)/s));
  expect(steps.length).toBeGreaterThan(20);

  const box = scratch();
  const script = steps.map(([command]) => `printf '${SEPARATOR}'\n${command}`).join('\n');
  const { status, stdout, stderr } = box.run('/bin/sh', ['-ec', script]);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  const outputs = stdout.split(SEPARATOR).slice(1);
  for (const [index, [command, shown]] of steps.entries()) {
    const literal = (text) => text.replace(/[^\w\s]/g, '\\$&');
    const pattern = new RegExp(`^${steady(shown).split('...').map(literal).join('.*')}$`, 's');
    expect(steady(outputs[index]), command).toMatch(pattern);
  }
});

/** Without what differs from run to run: ids, commits, times, and the column widths that follow from them. */
function steady(text) {
  return text
    .replace(/\b[0-9A-Z]{26}\b|\b[0-9a-f]{7}\b/g, 'ID')
    .replace(/\d+ \w+ ago/g, 'TIME')
    .replace(/ +/g, ' ');
}
