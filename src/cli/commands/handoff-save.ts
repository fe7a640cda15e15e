import type { Command } from 'commander';
import { checkedArgument, matchDocuments } from '#handover/documents/names';
import type { SessionChoice } from '#session/resolve';
import { parseSections, SECTION_NAMES, type Sections } from '#views/markdown/sections';
import { approveTargets } from '../apply-plan.ts';
import { sayChosen } from '../chosen.ts';
import { currentProject, type JsonOption, repeatable, sessionOption, withExample } from '../options.ts';
import { printResult, shownPath, warn } from '../output.ts';
import { readPipedJson } from '../piped-json.ts';
import { chooseDocument } from './handoff-choose.ts';

type SectionFlags = Partial<Record<'goal' | 'state' | 'decision' | 'breaking' | 'next' | 'file', string[]>>;
type SaveFlags = SectionFlags & SessionChoice & JsonOption & { new?: boolean; stdin?: boolean };

export function registerSave(handoff: Command): void {
  const save = handoff
    .command('save')
    .description('write a handoff document that you can commit')
    .argument('[name-or-focus...]', 'a document to update, a new slug, or what to stress')
    .option('--goal <text>', 'the goal; repeatable, like the next five', repeatable)
    .option('--state <text>', 'where the work stands', repeatable)
    .option('--decision <text>', 'a key decision', repeatable)
    .option('--breaking <text>', 'a breaking change', repeatable)
    .option('--next <text>', 'an open question or a next step', repeatable)
    .option('--file <text>', 'a relevant file', repeatable)
    .option('--new', 'make a new document even if some match')
    .option('--stdin', 'wait for JSON on stdin however long it takes')
    .addOption(sessionOption())
    .option('--json', 'print JSON')
    .action(async (words: string[], _, command: Command) => {
      const flags = command.optsWithGlobals<SaveFlags>();
      const argument = checkedArgument(words.join(' '));
      const json = await readPipedJson(flags.stdin ?? false);
      const given = { ...(json && parseSections(json)), ...sectionsIn(flags) };
      const project = await currentProject();
      const matches = argument && !flags.new ? matchDocuments(project, argument) : [];
      const existing = await chooseDocument(matches, { orNew: true });
      const { saveHandoff } = await import('../../handover/documents/save.ts');
      const { file, warnings, work, ...saved } = await saveHandoff(project, {
        argument,
        existing,
        given,
        session: flags,
        approve: (plan) => approveTargets(plan, project),
      });
      for (const warning of warnings) warn(warning);
      sayChosen({ work }, flags, { isData: true });
      printResult(flags, { path: file, ...saved }, ({ action, created, updated }) => [
        shownPath(file),
        action === 'created' ? `Created ${created}` : `Updated ${updated} (created ${created})`,
      ]);
    });
  withExample(
    save,
    'harn handoff save retry-backoff --decision "Use full jitter"',
    `echo '{"goal": "Add retries", "next": ["Wire the flags"]}' | harn handoff save`,
  ).addHelpText('after', `\nJSON keys, each text or a list: ${SECTION_NAMES.join(', ')}.`);
}

function sectionsIn({ goal, state, decision, breaking, next, file }: SectionFlags): Partial<Sections> {
  const sections = { goal, state, decisions: decision, breaking, next, files: file };
  return Object.fromEntries(Object.entries(sections).filter(([, entries]) => entries));
}
