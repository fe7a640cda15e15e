import path from 'node:path';
import type { Command } from 'commander';
import { HarnError } from '#base/errors';
import { count } from '#base/text/format';
import { wrap } from '#base/text/layout';
import { quoteName } from '#base/text/quote';
import { withExample } from '../options.ts';
import { printResult, shownPath } from '../output.ts';

export function registerPlugin(program: Command): void {
  const plugin = program.command('plugin').description("make harn's plugin, to serve as a marketplace");
  const build = plugin
    .command('build <directory>')
    .description('write the marketplace, ready to commit, in a new folder or one that this made')
    .option('--json', 'print JSON')
    .action(async (directory: string, flags: { json?: boolean }) => {
      if (directory.trim() === '') throw new HarnError('usage', 'Name a folder: harn plugin build DIRECTORY');
      const { buildPlugin } = await import('../../setup/plugin/build.ts');
      printResult(flags, await buildPlugin(path.resolve(directory)), ({ version, files, changed }) => [
        `${quoteName(shownPath(path.resolve(directory)) || '.')} holds harn's plugin ${version}: ${count(files, 'file')}, ${changed} changed.`,
        wrap(
          'Commit it as the root of a repository, and give a host that URL, or this folder, as a marketplace.',
        ),
      ]);
    });
  withExample(build, 'harn plugin build ../harn-marketplace');
  withExample(plugin, 'harn plugin build ../harn-marketplace', 'harn init --plugin');
}
