import type { Command } from 'commander';
import { HarnError } from '#base/errors';
import { count } from '#base/text/format';
import { quoteName } from '#base/text/quote';
import { checkedArgument, matchDocuments } from '#handover/documents/names';
import { currentProject, type JsonOption, withExample } from '../options.ts';
import { printResult, warn } from '../output.ts';
import { documentJson, documentListLines, loadedLines, NO_DOCUMENTS } from '../results/handoff.ts';
import { chooseDocument } from './handoff-choose.ts';

export function registerLoad(handoff: Command): void {
  const load = handoff
    .command('load')
    .description('print a handoff document, and what has changed since')
    .argument('[slug...]', 'its slug or part of it (default: the latest)')
    .option('--json', 'print JSON')
    .action(async (words: string[], _, command: Command) => {
      const argument = checkedArgument(words.join(' '))?.replace(/\s+/g, '*');
      const project = await currentProject();
      const { listDocuments } = await import('../../handover/documents/documents.ts');
      const found = listDocuments(project, argument ? matchDocuments(project, argument) : undefined);
      const chosen = argument ? await chooseDocument(found) : found[0];
      if (!chosen) {
        const noMatch = `No handoff document matches ${quoteName(words.join(' '))}. \`harn handoff list\` shows them.`;
        throw new HarnError('unknown_handoff', argument ? noMatch : NO_DOCUMENTS);
      }
      const { loadHandoff } = await import('../../handover/documents/load.ts');
      const loaded = await loadHandoff(project, chosen);
      if (loaded.front_matter === 'broken')
        warn(`the front matter of ${quoteName(chosen.path)} is not valid YAML.`);
      const others = argument ? 0 : found.length - 1;
      printResult(command.optsWithGlobals<JsonOption>(), { ...documentJson(chosen), ...loaded }, () => [
        ...loadedLines(chosen, loaded),
        ...(others > 0
          ? ['', `This is the latest. \`harn handoff list\` shows ${count(others, 'other')}.`]
          : []),
      ]);
    });
  withExample(load, 'harn handoff load retry-backoff');
}

export function registerList(handoff: Command): void {
  const list = handoff
    .command('list')
    .description('list the handoff documents, latest first')
    .option('--json', 'print JSON')
    .action(async (_, command: Command) => {
      const { listDocuments } = await import('../../handover/documents/documents.ts');
      const documents = listDocuments(await currentProject());
      for (const { problem } of documents) if (problem) warn(problem);
      printResult(command.optsWithGlobals<JsonOption>(), documents.map(documentJson), () =>
        documentListLines(documents),
      );
    });
  withExample(list, 'harn handoff list');
}
