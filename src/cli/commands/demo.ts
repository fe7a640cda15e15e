import type { Command } from 'commander';
import { hanging } from '#base/text/layout';
import { withExample } from '../options.ts';
import { print } from '../output.ts';

export function registerDemo(program: Command): void {
  const demo = program
    .command('demo')
    .description('play a short session and show its briefing')
    .action(async () => {
      const { playDemo } = await import('../../setup/demo.ts');
      let step = 0;
      print('', await playDemo((text) => print(hanging(`${++step}. `, text))));
    });
  withExample(demo, 'harn demo');
}
