import type { Command } from 'commander';
import { findCapsule } from '../../capsule/find.ts';
import { latestCapsule, type StoredCapsule } from '../../capsule/read.ts';
import { missingFromSummary, readSummary } from '../../capsule/summary.ts';
import { briefFromCheckpoint } from '../../continuation/resume.ts';
import { HarnError } from '../../errors.ts';
import { openJournal } from '../../journal/journal.ts';
import type { Project } from '../../project/project.ts';
import { briefAfterCompaction } from '../../recovery/after-compaction.ts';
import { operatorInstance, resolveInstance, type SessionChoice } from '../../sessions/resolve.ts';
import { byteLength } from '../../text/clip.ts';
import { quoteData, quoteInline, quoteName } from '../../text/quote.ts';
import { currentProject, type JsonOption, withExample, withSessionOptions } from '../options.ts';
import { printResult, warn } from '../output.ts';
import { block, capsuleLines } from '../views/capsule.ts';

type ShowFlags = SessionChoice & JsonOption & { briefing?: boolean };

export function registerShow(checkpoint: Command): void {
  const show = withSessionOptions(checkpoint.command('show'))
    .description('show a checkpoint')
    .argument('[id]', "its id or a unique prefix (default: the session's latest)")
    .option('--briefing', 'show what would be injected now, with its size')
    .option('--json', 'print the capsule as stored')
    .action(async (id: string | undefined, flags: ShowFlags) => {
      const project = await currentProject();
      if (flags.briefing) return showBriefing(project, id, flags);
      const stored = id === undefined ? latestOfSession(project, flags) : await findCapsule(project, id);
      printResult(flags, stored.capsule, (capsule) => [
        ...capsuleLines(capsule),
        ...summaryLines(project, stored),
      ]);
    });
  withExample(show, 'harn checkpoint show', 'harn checkpoint show --briefing');
}

function latestOfSession(project: Project, flags: ShowFlags): StoredCapsule {
  const instance = resolveInstance(project, flags);
  const { stored, problem } = latestCapsule(project.store, instance);
  if (!stored) {
    const advice =
      '`harn checkpoint create` makes one, and `harn checkpoint list` shows those of other sessions.';
    throw new HarnError(
      'no_checkpoint',
      `Session ${quoteName(instance.sessionId)} has no checkpoint${problem ? ` to show: ${problem}` : ''}. ${advice}`,
    );
  }
  if (problem) warn(`${problem}; showing checkpoint ${stored.capsule.generation}.`);
  return stored;
}

async function showBriefing(project: Project, id: string | undefined, flags: ShowFlags): Promise<void> {
  const max_bytes = project.settings.briefing.max_bytes;
  const instance = id === undefined ? resolveInstance(project, flags) : operatorInstance(project);
  const { text } =
    id === undefined
      ? await briefAfterCompaction(project, instance, openJournal(project.store, instance.sessionId), {
          isPreview: true,
        })
      : await briefFromCheckpoint(project, await findCapsule(project, id), instance, max_bytes);
  const bytes = byteLength(text);
  printResult(flags, { briefing: text, bytes, max_bytes }, () => [
    text,
    '',
    `(${bytes} of ${max_bytes} bytes)`,
  ]);
}

function summaryLines({ store }: Project, { capsule, files }: StoredCapsule): string[] {
  const summary = files && readSummary(store, files, capsule.generation);
  if (!summary) return [];
  const missing = missingFromSummary(capsule, summary.text);
  const names = [
    ...missing.pins.map((pin) => `pin ${quoteInline(pin)}`),
    ...missing.files.map((file) => `file ${quoteName(file)}`),
  ];
  return [
    ...block("The host's summary", [quoteData(summary.text)]),
    ...block('The summary left out', names.length > 0 ? names : ['no pin and no touched file']),
  ];
}
