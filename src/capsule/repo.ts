import { clip } from '#base/text/clip';
import { count, formatSize } from '#base/text/format';
import type { DiffTotals } from '#checkout/diff-totals';
import { MAX_FINGERPRINT_BYTES } from '#checkout/fingerprint';
import type { ChangedFile, Snapshot } from '#checkout/snapshot';
import type { Capsule, Repo } from './schema.ts';

export type FileLists = Omit<Pick<Repo, Extract<keyof Repo, `${string}_files`>>, 'diff_files'>;

const MAX_BRANCH_BYTES = 400;

/** The checkout as a capsule states it, with empty file lists for fitting to fill. */
export function repoSummary(snapshot: Snapshot, totals: DiffTotals | undefined): Repo {
  const isKnown = snapshot.state === 'known';
  const facts = isKnown
    ? {
        branch: snapshot.branch && clip(snapshot.branch, MAX_BRANCH_BYTES),
        head: snapshot.head,
        dirty: snapshot.files.length > 0,
        ...(snapshot.operation && { operation: snapshot.operation }),
      }
    : { branch: null, head: null, dirty: null, unknown_reason: snapshot.reason };
  const known = isKnown ? totals : undefined;
  const unlisted = isKnown ? snapshot.files.filter((file) => file.unlisted).length : 0;
  return {
    vcs_backend: snapshot.backend,
    ...facts,
    ...fileLists([]),
    diff_files: known?.files ?? null,
    diff_insertions: known?.insertions ?? null,
    diff_deletions: known?.deletions ?? null,
    ...(known?.tooLarge && { diff_too_large: known.tooLarge }),
    ...(unlisted > 0 && { unlisted_folders: unlisted }),
  };
}

export function fileLists(files: ChangedFile[]): FileLists {
  const paths = (keep: (file: ChangedFile) => boolean): string[] => [
    ...new Set(files.filter(keep).map((file) => file.path)),
  ];
  return {
    changed_files: paths(() => true),
    staged_files: paths((file) => file.staged),
    modified_files: paths((file) => file.unstaged && file.status !== 'deleted'),
    added_files: paths((file) => file.status === 'added'),
    deleted_files: paths((file) => file.status === 'deleted'),
    untracked_files: paths((file) => file.status === 'untracked'),
    renamed_files: files.flatMap(({ from, path }) => (from === undefined ? [] : [{ from, to: path }])),
    conflicted_files: paths((file) => file.status === 'conflicted'),
  };
}

/** Null where the checkout is not known. */
export function uncommittedCount({ repo, omitted }: Capsule): number | null {
  return repo.dirty === null ? null : repo.changed_files.length + (omitted.changed_files ?? 0);
}

/** What a limit kept the checkpoint from learning about the checkout. */
export function limitsMet({ unlisted_folders, diff_too_large }: Repo): string[] {
  const notes = [
    unlisted_folders &&
      `there are too many untracked files to list, so each of ${count(unlisted_folders, 'folder')} stands for those in it. Add to .gitignore what is not your work.`,
    diff_too_large &&
      `the diff totals leave out the lines of ${count(diff_too_large, 'file')} over ${formatSize(MAX_FINGERPRINT_BYTES)}.`,
  ];
  return notes.flatMap((note) => note || []);
}

export function repoWithout(repo: Repo, excludes: (file: string) => boolean): Repo {
  const lists = (Object.keys(fileLists([])) as (keyof FileLists)[]).map((list) => [
    list,
    repo[list].filter((file) => !(typeof file === 'string' ? [file] : [file.from, file.to]).some(excludes)),
  ]);
  return { ...repo, ...Object.fromEntries(lists) };
}

/** For a capsule without its manifest, such as a shared one: paths and statuses, but no fingerprints. */
export function snapshotFromLists({ repo, omitted, worktree }: Capsule): Snapshot {
  const { vcs_backend: backend, branch, head, operation } = repo;
  if (repo.dirty === null || backend === 'none') {
    return { state: 'unknown', backend, reason: repo.unknown_reason ?? 'the checkout was not recorded' };
  }
  if (omitted.changed_files)
    return { state: 'unknown', backend, reason: 'only part of the file list was kept' };
  const files = repo.changed_files.map((path): ChangedFile => {
    const from = repo.renamed_files.find(({ to }) => to === path)?.from;
    const listed = (['conflicted', 'untracked', 'deleted', 'added'] as const).find((kind) =>
      repo[`${kind}_files`].includes(path),
    );
    const status = listed ?? (from === undefined ? 'modified' : 'renamed');
    const staged = status !== 'untracked' && repo.staged_files.includes(path);
    return {
      path,
      ...(from !== undefined && { from }),
      status,
      staged,
      unstaged: repo.modified_files.includes(path),
    };
  });
  return {
    state: 'known',
    backend,
    worktree: worktree ?? '',
    branch,
    head,
    ...(operation && { operation }),
    files,
  };
}
