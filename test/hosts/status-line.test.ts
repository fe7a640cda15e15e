import { expect, test } from 'vitest';
import { scratch } from '../support/index.ts';
import { realClaudeCode } from './support/index.ts';

const PATIENCE = { timeout: 30_000, interval: 200 };

test.runIf(process.platform === 'linux')(
  "Claude Code's terminal shows the user's status line and ours, and usage there makes a checkpoint",
  async () => {
    const box = scratch();
    const host = await realClaudeCode(box);
    box.write(
      '.claude/settings.json',
      JSON.stringify({ statusLine: { type: 'command', command: 'echo my-own-line' } }),
    );
    box.write('.harnery.yaml', 'context:\n  pressure_percent: 5\n');
    box.harn(['init', '--adapter', host.id, '--statusline', '--yes']);
    host.model.script({ ...host.say('Done.'), tokens: 100_000 });
    const terminal = await host.openTerminal();
    await terminal.submit('Add retries');
    await expect.poll(terminal.screen, PATIENCE).toContain('checkpointed');
    expect(terminal.screen()).toMatch(/my-own-line.*harn:/s);
    expect(box.capsules()).toMatchObject([{ reason: 'pressure', context: { source: 'statusline' } }]);
    expect(box.capsules()[0].context.used_tokens).toBe(100_010);
    await terminal.submit('/exit');
    await terminal.waitForExit();
  },
);
