import type { Command } from 'commander';
import { handoffBytes } from '#base/settings/settings';
import { byteLength } from '#base/text/clip';
import { viewOwnWork, viewWork } from '#recovery/view';
import { type Choice, chooseSession } from '#recovery/work/choose';
import type { SessionChoice } from '#session/resolve';
import { renderBriefing, renderOwnBriefing } from '#views/briefing/briefing';
import { sayChosen } from '../chosen.ts';
import { currentProject, type JsonOption, withExample, withInstanceOptions } from '../options.ts';
import { printResult, warn } from '../output.ts';

export function registerBrief(program: Command): void {
  const brief = withInstanceOptions(program.command('brief'))
    .description('print what the agent would be told now')
    .option('--json', 'print JSON')
    .action(async (flags: SessionChoice & JsonOption) => {
      const chosen = await chooseSession(await currentProject(), flags, {
        isAboutAgent: true,
        takesShared: true,
      });
      const briefing = await briefingFor(chosen);
      const session_id = chosen.instance.sessionId;
      if (!chosen.work && chosen.instance.source === 'operator' && flags.session === undefined)
        warn('no work is recorded here. `harn sessions` lists that of other branches.');
      sayChosen(chosen, flags, { isData: true });
      printResult(flags, { briefing, bytes: byteLength(briefing), session_id }, () => [briefing]);
    });
  withExample(brief, 'harn brief');
}

/** An agent at work would be told after a compaction. Once it has stopped, the next one would be. */
async function briefingFor({ project, instance, work }: Choice): Promise<string> {
  const checkpoint = work && !work.isLive && !work.isUnsaved ? work.checkpoint : undefined;
  if (!checkpoint) return renderOwnBriefing(await viewOwnWork(project, instance), project.settings);
  const view = await viewWork(project, { checkpoint }, { audience: 'next agent' });
  return renderBriefing(view, handoffBytes(project.settings));
}
