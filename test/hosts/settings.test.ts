import { expect, test } from 'vitest';
import { scratch } from '../support/index.ts';
import { realClaudeCode } from './support/index.ts';

test.runIf(process.platform === 'linux')(
  "Claude Code's terminal shows a mistake in the settings, and its model is not told",
  async () => {
    const box = scratch();
    const host = await realClaudeCode(box);
    box.harn(['init', '--adapter', host.id, '--yes']);
    box.write('.harnery.yaml', 'privacy:\n  record_prompts:false\n');
    host.model.script(host.say('All finished.'));
    const terminal = await host.openTerminal();
    await terminal.submit('Plan the aardvark');
    await expect.poll(terminal.screen, { timeout: 30_000, interval: 200 }).toContain('All finished.');
    expect(terminal.screen().replace(/\s+/g, ' ')).toContain('line 2: put a space after the colon');
    expect(JSON.stringify(host.model.requests)).toContain('aardvark');
    expect(JSON.stringify(host.model.requests)).not.toContain('after the colon');
    expect(box.storedText()).not.toContain('aardvark');
    await terminal.submit('/exit');
    await terminal.waitForExit();
  },
);
