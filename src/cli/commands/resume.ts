import { type Command, Option } from 'commander';
import type { Adapter } from '#adapters/adapter';
import { quoteName } from '#base/text/quote';
import type { StoredCapsule } from '#capsule/read';
import { type PickUp, type PickUpRequest, pickUp } from '#handover/pick-up';
import { pickUpJson, pickUpText } from '#handover/pick-up-views';
import { choiceOf } from '#recovery/work/choose';
import type { PieceOfWork } from '#recovery/work/piece';
import { hostName } from '#session/instance';
import { findReader, type ResolvedInstance, resolveInstance, type SessionChoice } from '#session/resolve';
import { DEFAULT_MAX_EVENTS } from '#tasks/recent-events';
import { currentProject, type JsonOption, wholeNumber, withExample } from '../options.ts';
import { print, printJson, warn } from '../output.ts';
import { isPersonAtTerminal, pickWork } from './resume-pick.ts';

interface ResumeFlags extends SessionChoice, JsonOption, Omit<PickUpRequest, 'id' | 'detail' | 'pick'> {
  compact?: boolean;
  full?: boolean;
}

export function registerResume(program: Command): void {
  const resume = program
    .command('resume')
    .description('pick up earlier work in this session')
    .argument(
      '[words...]',
      'words from the work, or the id of a checkpoint or session (default: the work that is meant here)',
    )
    .option('--task <ref>', 'the task (default: the bound one)')
    .option('--session <id>', 'the session that takes the work over')
    .option('--stream <name>', 'the stream (default: the branch)')
    .option(
      '--max-events <n>',
      `how many recent events to show (default: ${DEFAULT_MAX_EVENTS})`,
      wholeNumber,
    )
    .addOption(new Option('--compact', 'a short briefing and few events').conflicts('full'))
    .option('--full', 'lift the size limit, and add finished items')
    .option('--include-diff', "add the checkpoint's stored diff, else the uncommitted one")
    .option('--start-session', 'then open a new session, bound to the task')
    .option('--json', 'print JSON')
    .action(async (words: string[], flags: ResumeFlags) => {
      const project = await currentProject();
      const { reader, ambiguity } = findReader(() => resolveInstance(project, flags));
      const detail = (['compact', 'full'] as const).find((level) => flags[level]);
      const id = words.length > 0 ? words.join(' ') : undefined;
      let asked: Awaited<ReturnType<typeof pickWork>> | undefined;
      const pick = async (candidates: PieceOfWork[]): Promise<PieceOfWork> => {
        asked = await pickWork(project, candidates);
        return asked.work;
      };
      const mayAsk =
        !flags.json && !flags.startSession && flags.session === undefined && isPersonAtTerminal();
      const picked = await pickUp(project, reader, { ...flags, id, detail, pick: mayAsk ? pick : undefined });
      if (asked?.host && picked.checkpoint) return continueIn(asked.host, asked.work, picked.checkpoint);
      if (flags.json) printJson(pickUpJson(project, picked));
      else print(pickUpText(picked));
      for (const warning of picked.warnings) warn(warning);
      await picked.takeOver();
      reportHeir(picked, flags, reader, ambiguity);
    });
  withExample(resume, 'harn resume', 'harn resume retry backoff', 'harn resume --task CTX-0001 --json');
}

async function continueIn(host: Adapter, work: PieceOfWork, checkpoint: StoredCapsule): Promise<void> {
  const { launchHost, prepareHandoff } = await import('../../handover/launch.ts');
  const { project } = await choiceOf(work);
  await launchHost(project, host, await prepareHandoff(project, checkpoint));
}

function reportHeir(
  { heir, checkpoint, task }: PickUp,
  flags: ResumeFlags,
  reader: ResolvedInstance | undefined,
  ambiguity: string | undefined,
): void {
  if (!checkpoint && !task) return;
  if (!heir)
    warn(`no session inherited this work. ${ambiguity ?? 'To give it to one, name that with --session.'}`);
  else if (flags.startSession) {
    if (!flags.json)
      print(
        '',
        'Opened a session for this task. Commands here act on it until an agent',
        'works here. After that, name it with:',
        `  --session ${heir.sessionId}`,
      );
  } else if (reader?.source === 'heartbeat' && checkpoint?.capsule.session.session_id !== heir.sessionId) {
    warn(
      `session ${quoteName(heir.sessionId)} (${hostName(heir.adapterId)}) inherited this work, as the only one live here. --session names another.`,
    );
  }
}
