import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { loadHosts } from '#adapters/index';
import type { Fields } from '#adapters/payload';
import { HarnError } from '#base/errors';
import { findOnPath } from '#base/installation';
import { withTemporaryFolder } from '#base/temporary-folder';
import { hookCommand } from './hook-command.ts';

/** Plays a short session through the real hooks in a scratch repository, and gives the briefing that they inject. */
export async function playDemo(narrate: (step: string) => void): Promise<string> {
  if (!findOnPath('git'))
    throw new HarnError('demo_failed', 'The demo needs Git, and there is no git on PATH. Install it.');
  return withTemporaryFolder('harn-demo-', (scratch) => {
    const repository = path.join(scratch, 'http-client');
    mkdirSync(repository);
    return play(repository, scratch, narrate);
  });
}

async function play(cwd: string, home: string, narrate: (step: string) => void): Promise<string> {
  const run = execa({
    cwd,
    extendEnv: false,
    env: { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: '1' },
  });
  const demoAdapter = (await loadHosts()).find(({ demo }) => demo);
  const host = demoAdapter?.demo?.(cwd);
  if (!demoAdapter || !host) throw new HarnError('demo_failed', 'No adapter has a demo.');
  const git = async (...args: string[]): Promise<string> =>
    (await run('git', ['-c', 'user.name=demo', '-c', 'user.email=demo@example.invalid', ...args])).stdout;
  const write = (file: string, content: string): void => {
    mkdirSync(path.dirname(path.join(cwd, file)), { recursive: true });
    writeFileSync(path.join(cwd, file), `${content}\n`);
  };
  const send = async (payload: Fields): Promise<string> => {
    const hook = demoAdapter.events.find(
      ({ name, hook }) => demoAdapter.parse(payload, {}, { hook, lacks: () => undefined })?.name === name,
    )?.hook;
    if (!hook) throw new HarnError('demo_failed', "No hook is wired to one of the demo's events.");
    return (
      await run('sh', ['-c', hookCommand(demoAdapter, hook, 'project', process.execPath)], {
        input: JSON.stringify(payload),
      })
    ).stdout;
  };
  const edit = (file: string, content: string): Promise<string> => {
    write(file, content);
    return send(host.edit(file));
  };

  await git('init', '--quiet');
  await git('checkout', '--quiet', '-b', 'feat/retry');
  write('src/client.ts', '// client');
  write('package.json', '{}');
  await git('add', '.');
  await git('commit', '--quiet', '-m', 'Start the client');

  narrate('An agent is given three requests. It edits, commits, and leaves a test failing.');
  await send(host.start());
  await send(host.prompt('Add retry with backoff to the HTTP client. No new dependencies.'));
  await edit('src/backoff.ts', '// equal jitter');
  await send(host.reply('The backoff helper is written. It uses equal jitter: is that the kind you want?'));
  await send(host.prompt('Use full jitter, not equal jitter'));
  await edit('src/backoff.ts', '// full jitter');
  await send(host.passed('npm run lint', ''));
  await git('add', '.');
  await send(
    host.passed('git commit -m "Add backoff helper"', await git('commit', '-m', 'Add backoff helper')),
  );
  await send(host.reply('Backoff helper is in. Next I will pass the config through.'));
  await send(host.prompt('Now wire the retry settings into the CLI flags'));
  await send(
    host.checklist({ 'Write backoff helper': 'completed', 'Wire config into flags': 'in_progress' }),
  );
  await edit('src/config.ts', '// retry settings');
  await edit('src/client.ts', '// client with retries');
  await send(host.failed('npm test', 'client.test.ts: expected 3 attempts, got 4'));

  narrate('Its context fills up, and harn saves a checkpoint.');
  await send(host.beforeCompaction());

  narrate('Meanwhile somebody makes a commit and edits a file.');
  write('package.json', '{ "private": true }');
  await git('commit', '--quiet', '-m', 'Bump deps', 'package.json');
  write('src/client.ts', '// client with retries and a timeout');

  narrate('After compaction, the agent is told:');
  const briefing = host.injectedText(await send(host.afterCompaction()));
  if (!briefing)
    throw new HarnError(
      'demo_failed',
      'The hooks gave no briefing. Reinstall harn, or run `npm run build` in its checkout.',
    );
  return briefing;
}
