import type { Command } from 'commander';
import type { Project } from '#base/project/project';
import { briefingBytes } from '#base/settings/settings';
import { byteLength } from '#base/text/clip';
import { count } from '#base/text/format';
import { readCorrections } from '#capsule/corrections';
import { readDiff } from '#capsule/diff';
import { findCapsule, findLatestCapsule, vetted } from '#capsule/find';
import type { StoredCapsule } from '#capsule/read';
import { viewOwnWork, viewWork } from '#recovery/view';
import { chooseSession } from '#recovery/work/choose';
import type { SessionChoice } from '#session/resolve';
import { renderBriefing, renderOwnBriefing } from '#views/briefing/briefing';
import { diffLines, summaryLines } from '#views/terminal/attachments';
import { capsuleLines, correctionLines } from '#views/terminal/capsule';
import { sayChosen } from '../chosen.ts';
import { currentProject, type JsonOption, withExample, withInstanceOptions } from '../options.ts';
import { printResult, warn } from '../output.ts';

type ShowFlags = SessionChoice & JsonOption & { briefing?: boolean };

export function registerShow(checkpoint: Command): void {
  const show = withInstanceOptions(checkpoint.command('show'))
    .description('show a checkpoint, with its corrections and stored diff')
    .argument('[id]', "its id or a unique prefix (default: the session's latest)")
    .option('--briefing', 'show what would be injected now, with its size')
    .option('--json', 'print it as stored, and its diff')
    .action(async (id: string | undefined, flags: ShowFlags) => {
      const project = await currentProject();
      if (flags.briefing) return showBriefing(project, id, flags);
      const stored = await vetted(
        project,
        id === undefined ? await latestOfSession(project, flags) : await findCapsule(project, id),
      );
      const corrections = readCorrections(project.store, stored);
      const diff = flags.json ? readDiff(project.store, stored) : undefined;
      if (typeof diff === 'string') warn(`the stored diff cannot be read (${diff}).`);
      printResult(flags, { ...stored.capsule, ...(typeof diff === 'object' && { diff }) }, () => [
        ...capsuleLines(stored.capsule),
        ...corrections.records.flatMap(correctionLines),
        ...summaryLines(project, stored),
        ...diffLines(project, stored),
      ]);
      if (flags.json && corrections.records.length > 0)
        warn('this is the original, and it was corrected. Without --json the corrections follow it.');
      const unread = corrections.damaged + corrections.newer;
      if (unread > 0) warn(`${count(unread, 'correction')} could not be read.`);
    });
  withExample(show, 'harn checkpoint show', 'harn checkpoint show --briefing');
}

async function latestOfSession(project: Project, flags: ShowFlags): Promise<StoredCapsule> {
  const chosen = await chooseSession(project, flags, { takesShared: true });
  if (chosen.work?.fromRepository && chosen.work.checkpoint) return chosen.work.checkpoint;
  const { stored, problem } = findLatestCapsule(chosen.project, chosen.instance);
  sayChosen(chosen, flags, { isData: true });
  if (problem) warn(`${problem}; showing checkpoint ${stored.capsule.generation}.`);
  return stored;
}

async function ownBriefing(here: Project, flags: ShowFlags): Promise<string> {
  const { project, instance, work } = await chooseSession(here, flags, { isAboutAgent: true });
  sayChosen({ work }, flags, { isData: true });
  return renderOwnBriefing(await viewOwnWork(project, instance), project.settings);
}

async function showBriefing(project: Project, id: string | undefined, flags: ShowFlags): Promise<void> {
  const max_bytes = briefingBytes(project.settings);
  const text =
    id === undefined
      ? await ownBriefing(project, flags)
      : renderBriefing(
          await viewWork(project, { checkpoint: await findCapsule(project, id) }, { audience: 'next agent' }),
          max_bytes,
        );
  const bytes = byteLength(text);
  printResult(flags, { briefing: text, bytes, max_bytes }, () => [
    text,
    '',
    `(${bytes} of ${max_bytes} bytes)`,
  ]);
}
