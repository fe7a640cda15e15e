import { clip } from '#base/text/clip';
import type { Fitter } from '#base/text/fit';
import { count, shortCommit } from '#base/text/format';
import { oneLine, quoteInline, quoteName } from '#base/text/quote';
import { rankChangedFiles } from '#capsule/ranking';
import { type Changes, describeStatus, type FileDrift, type HeadDrift } from '#checkout/drift';
import { isOwnSkill } from '#checkout/own-files';
import type { ChangedFile, Snapshot } from '#checkout/snapshot';
import type { AttributedDrift } from '#recovery/attribution';
import { byFolder } from './file-sections.ts';
import { listSection, type Section } from './section.ts';

const DRIFT_HEADING = 'Changed since the checkpoint';
const COMMITS_SHOWN = 5;

export function checkoutLine(live: Snapshot): string {
  if (live.state === 'unknown')
    return live.backend === 'none' ? '' : `Checkout: unknown (${oneLine(live.reason)})`;
  const commit = live.head ? `at ${shortCommit(live.head)}` : 'with no commits';
  const operation = live.operation ? `, ${live.operation} in progress` : '';
  const files = live.files.length > 0 ? countUncommitted(live.files) : 'clean';
  return `Checkout: ${branchName(live.branch)} ${commit}${operation}, ${files}`;
}

function countUncommitted(files: ChangedFile[]): string {
  const folders = files.filter(({ unlisted }) => unlisted).length;
  const listed = count(files.length - folders, 'uncommitted file');
  return folders > 0 ? `${listed} listed, and ${count(folders, 'folder')} of untracked ones` : listed;
}

/** The changed files that no edit tool accounts for: the shell's, or somebody else's. */
export function uncommittedSection(live: Snapshot, touched: string[]): Fitter<Section> {
  const listed = new Set(touched);
  const files =
    live.state === 'known'
      ? live.files.filter(
          (file) => !(listed.has(file.path) || isOwnSkill(file.path)) || file.status === 'conflicted',
        )
      : [];
  const byStatus = new Map<string, string[]>();
  for (const file of rankChangedFiles(files)) {
    const status = describeStatus(file);
    if (!byStatus.get(status)?.push(file.path)) byStatus.set(status, [file.path]);
  }
  // A folder's last files are the ones that are named, so the most telling go last.
  const groups = [...byStatus].flatMap(([status, paths]) =>
    byFolder(paths.reverse())
      .reverse()
      .map((group) => ({ ...group, status })),
  );
  return listSection({
    heading: 'Also uncommitted',
    items: groups.toSorted((a, b) => ((a.files[0] ?? '') < (b.files[0] ?? '') ? -1 : 1)),
    ranked: groups,
    render: ({ text, status }) => `${text} (${status})`,
    size: (group) => group.files.length,
    separators: [': ', ', '],
    noun: 'uncommitted file',
  });
}

export function driftSection(drift: AttributedDrift | undefined): Fitter<Section> {
  const lines = drift ? driftLines(drift) : [];
  return listSection({
    heading: DRIFT_HEADING,
    items: lines,
    ranked: lines,
    render: (line) => `- ${line}`,
    noun: 'change',
  });
}

/** Most telling first. */
export function driftLines(drift: AttributedDrift): string[] {
  if (drift.outcome === 'unknown') return [`unknown (${oneLine(drift.reason)})`];
  // A file that was being worked on matters more than one of many new ones.
  const files = drift.files.toSorted(
    (a, b) => Number(b.was !== undefined && b.edited) - Number(a.was !== undefined && a.edited),
  );
  const uncompared =
    drift.unfingerprinted > 0
      ? [`unknown for the contents of ${count(drift.unfingerprinted, 'file')} with no fingerprint`]
      : [];
  return [
    ...historyLines(drift),
    ...files.map((file) => describeFileDrift(file) + (file.by ? `, ${file.by}` : '')),
    ...uncompared,
    ...(drift.unlisted ?? []).map(
      (name) => `unknown for the files in ${quoteName(name)}, too many to compare`,
    ),
  ];
}

export function historyLines({ branch, operation, head }: Changes): string[] {
  return [
    ...(branch ? [`branch changed from ${branchName(branch.from)} to ${branchName(branch.to)}`] : []),
    ...(operation
      ? [
          operation.to
            ? `${oneLine(operation.to)} in progress`
            : `the ${oneLine(operation.from ?? '')} has ended`,
        ]
      : []),
    ...(head ? [describeHead(head, branch !== undefined)] : []),
  ];
}

export function describeFileDrift({ path, change, was, now, edited }: FileDrift): string {
  const what = {
    new: `is newly changed (${now})`,
    no_longer_changed: 'is no longer changed',
    status_changed: `${edited ? 'edited again; ' : ''}was ${was}, now ${now}`,
    edited_again: 'edited again',
  }[change];
  return `${quoteName(path)} ${what}`;
}

function describeHead({ from, to, kind, commits, new_commits }: HeadDrift, changedBranch: boolean): string {
  const subjects = commits
    .slice(0, COMMITS_SHOWN)
    .map(({ commit, subject }) => `${shortCommit(commit)} ${quoteInline(clip(subject, 72))}`);
  const more = new_commits > subjects.length ? `, and ${new_commits - subjects.length} more` : '';
  const added = `${count(new_commits, 'new commit')}: ${subjects.join(', ')}${more}`;
  if (kind === 'advanced') return added;
  const [before, after] = [from, to].map((commit) => (commit ? shortCommit(commit) : 'no commit'));
  const moved = `HEAD moved from ${before} to ${after}`;
  if (kind === 'unknown') return `${moved}; Git could not compare them`;
  return `${moved}${changedBranch ? ', which does not contain it' : ', history rewritten'}${new_commits > 0 ? `; ${added}` : ''}`;
}

function branchName(branch: string | null): string {
  return branch === null ? 'detached HEAD' : quoteName(clip(branch, 120));
}
