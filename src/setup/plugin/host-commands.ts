import { mkdirSync } from 'node:fs';
import { execa } from 'execa';
import type { Host } from '#adapters/index';
import { HarnError } from '#base/errors';
import { findOnPath } from '#base/installation';
import { dataDirectory } from '#base/settings/home';
import { clip } from '#base/text/clip';
import { oneLine, shellWord } from '#base/text/quote';
import type { Step } from '../setup.ts';

const TIMEOUT_MS = 120_000;

export function programOf({ programs }: Host): string | undefined {
  return programs.find(findOnPath);
}

/** Runs a host's own commands in order, up to the first that fails. */
export function hostStep(host: Host, summary: string, commands: string[][]): Step {
  const { env = {} } = host.plugin ?? {};
  const program = programOf(host) ?? '';
  return {
    summary,
    details: commands.map((args) => shownCommand(host, args)),
    async run() {
      // Away from any project, whose settings the host would load and might write to.
      const cwd = dataDirectory();
      mkdirSync(cwd, { recursive: true });
      for (const args of commands) {
        const { failed, all, shortMessage } = await execa(findOnPath(program) ?? program, args, {
          ...{ cwd, env: { ...env, PWD: cwd }, timeout: TIMEOUT_MS },
          ...{ stdin: 'ignore', all: true, reject: false },
        } as const);
        if (!failed) continue;
        const said = oneLine(all?.trim().split('\n').slice(-3).join(' ') || (shortMessage ?? ''));
        throw new HarnError(
          'host_command_failed',
          `\`${shownCommand(host, args)}\` failed: ${clip(said, 400)}`,
        );
      }
    },
  };
}

export function shownCommand({ programs, plugin }: Host, args: string[]): string {
  const variables = Object.entries(plugin?.env ?? {}).map(([name, value]) => `${name}=${value}`);
  return [...variables, programs[0], ...args.map(shellWord)].join(' ');
}
