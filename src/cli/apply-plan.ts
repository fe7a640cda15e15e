import { HarnError } from '../errors.ts';
import type { Project } from '../project/project.ts';
import type { FileChange, Plan } from '../setup/plan.ts';
import { quoteName } from '../text/quote.ts';
import { confirm } from './ask.ts';
import { wrap } from './layout.ts';
import { shownPath } from './output.ts';

export function describePlan(plan: Plan): string[] {
  if (plan.isEmpty) return ['Nothing to change.'];
  const folders = plan.folders.map(
    ({ folder, wanted }) => `${wanted ? 'create' : 'delete'} ${shownPath(folder)}/ (empty)`,
  );
  return [...plan.changes.flatMap(describeChange), ...folders];
}

function describeChange({ file, realFile, before, after, summary }: FileChange): string[] {
  const verb = before === undefined ? 'create' : after === undefined ? 'delete' : 'update';
  return [
    `${verb} ${shownPath(file)}${realFile === file ? '' : ` (really ${realFile})`}`,
    ...summary.map((line) => wrap(line, '    ')),
  ];
}

/** A clone can plant a link to any of the user's files, so no flag answers this question for them. */
export async function confirmEscapes(plan: Plan, { worktree, root }: Project): Promise<void> {
  for (const { file, realFile } of plan.escaping([worktree, root])) {
    const link = `${shownPath(file)} links outside the project, to ${quoteName(realFile)}.`;
    if (await confirm(`${link} Edit that file?`)) continue;
    throw new HarnError(
      'link_outside_project',
      `${link} Nothing was changed. To edit it, run this in a terminal and agree when asked.`,
    );
  }
}

export async function confirmOrStop(question: string, yes: boolean | undefined): Promise<void> {
  const agreed = yes || (await confirm(question));
  if (agreed === undefined)
    throw new HarnError('not_confirmed', 'Nothing was changed: there is no terminal to ask on. Pass --yes.');
  if (!agreed) throw new HarnError('not_confirmed', 'Nothing was changed.');
}
