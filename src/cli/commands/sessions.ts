import type { Command } from 'commander';
import { count } from '#base/text/format';
import { wrap } from '#base/text/layout';
import { listSessions } from '#handover/sessions';
import { rankedWork } from '#recovery/work/choose';
import { contenders, rankForTakeOver } from '#recovery/work/rank';
import { sessionLines, workJson } from '#views/terminal/sessions';
import { currentProject, type JsonOption, withExample } from '../options.ts';
import { print, printJson, warn } from '../output.ts';

export function registerSessions(program: Command): void {
  const sessions = program
    .command('sessions')
    .description("list this project's work, across hosts and worktrees")
    .option('--all', 'list every session, not only the latest')
    .option('--json', 'print JSON')
    .action(async (flags: JsonOption & { all?: boolean }) => {
      const project = await currentProject();
      const { pieces, omitted } = await listSessions(project, warn, flags);
      if (flags.json) return printJson(pieces.map(workJson));
      if (pieces.length === 0)
        return print(wrap('No work is recorded here yet. `harn doctor` checks that the hooks run.'));
      const native = pieces.filter(({ importNow, isHere }) => importNow && isHere);
      const [best] = rankForTakeOver(contenders([...(await rankedWork(project, {})), ...native]));
      const meant = pieces.find(
        ({ sessionId, stream }) => sessionId === best?.sessionId && stream === best.stream,
      );
      print(
        ...sessionLines(pieces, project.worktree, meant),
        '',
        ...(omitted > 0 ? [`${count(omitted, 'older session')} not shown: add --all.`] : []),
        wrap(
          `\`harn resume WORDS\` or \`harn resume ID\` picks one up.${meant ? ' * marks the one that `harn resume` takes.' : ''}`,
        ),
      );
    });
  withExample(sessions, 'harn sessions', 'harn sessions --all --json');
}
