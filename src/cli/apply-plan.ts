import type { FileChange, Plan } from '#base/edits/plan';
import { HarnError } from '#base/errors';
import { pathWithin } from '#base/project/locate';
import type { Project } from '#base/project/project';
import { LAYOUT } from '#base/store/layout';
import type { Store } from '#base/store/store';
import { wrap } from '#base/text/layout';
import { quoteName } from '#base/text/quote';
import { confirm } from './ask.ts';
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

/** A clone can plant a link to any of the user's files, so no flag answers these questions for them. */
export async function approveTargets(plan: Plan, { worktree, root, store }: Project): Promise<void> {
  const record = plan.changes.find(({ realFile }) => isStoreRecord(store, realFile));
  if (record) {
    throw new HarnError(
      'write_failed',
      `Writing ${quoteName(shownPath(record.file))} would change a file among harn's own records. Nothing was changed. Name another file, or remove the link.`,
    );
  }
  for (const { file, realFile } of plan.escaping([worktree, root])) {
    const danger =
      file === realFile
        ? `${shownPath(file)} is in Git's own folder.`
        : `${shownPath(file)} links outside the project, to ${quoteName(realFile)}.`;
    if (await confirm(`${danger} Edit that file?`)) continue;
    throw new HarnError(
      'link_outside_project',
      `${danger} Nothing was changed. To edit it, run this in a terminal and agree when asked.`,
    );
  }
}

/** Other names in the store are the user's to use, as a place that Git ignores. */
function isStoreRecord(store: Store, file: string): boolean {
  const top = (name: string | undefined): string | undefined => name?.split('/')[0];
  return [...Object.values(LAYOUT), '.gitignore'].map(top).includes(top(pathWithin(store.directory, file)));
}

export async function confirmOrStop(question: string, yes: boolean | undefined): Promise<void> {
  const agreed = yes || (await confirm(question));
  if (agreed === undefined)
    throw new HarnError('not_confirmed', 'Nothing was changed: there is no terminal to ask on. Pass --yes.');
  if (!agreed) throw new HarnError('not_confirmed', 'Nothing was changed.');
}
