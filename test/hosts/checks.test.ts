import { expect, test } from 'vitest';
import { scratch } from '../support/index.ts';
import { REAL_HOSTS } from './support/index.ts';

test.each(REAL_HOSTS)(
  'in %s, a piped check is read from its output and aged by the shell',
  async (_, realHost) => {
    const box = scratch();
    const host = await realHost(box);
    box.write('a.test.cjs', "require('node:test')('adds', () => require('node:assert').equal(1 + 1, 3));\n");
    box.harn(['init', '--adapter', host.id, '--yes']);
    host.model.script(
      host.shell(`${process.execPath} --test --test-reporter=tap 2>&1 | tail -8`),
      host.shell('no-such-runner test'),
      host.shell('echo >> a.test.cjs'),
    );
    await host.startOneShot('Run the tests').done;
    const { briefing } = box.json(['checkpoint', 'show', box.capsules().at(-1).capsule_id, '--briefing']);
    expect(briefing).toMatch(
      /- FAILED `.*tail -8` \(from its output\); 1 file has changed since \(a\.test\.cjs\)\n {2}\| # fail 1/,
    );
    expect(briefing).toContain('- did not run: `no-such-runner test`');
  },
);
