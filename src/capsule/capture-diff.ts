import { lstatSync, readlinkSync } from 'node:fs';
import path from 'node:path';
import { MISSING, unless } from '#base/errors';
import type { Project } from '#base/project/project';
import { readRegularFile } from '#base/store/files';
import { byteLength, clip } from '#base/text/clip';
import { emptyTree, git, PLAIN_DIFF } from '#checkout/git';
import type { ChangedFile, KnownSnapshot, Snapshot } from '#checkout/snapshot';
import { decodeName, splitRecords } from '#checkout/status';
import { type Diff, MAX_DIFF_BYTES } from './diff.ts';

/** Keeps the command line of `git diff` within every system's limit. */
const MAX_FILES = 500;
/** A file is redacted whole before it is cut, so there is a size beyond which it is only named. */
const MAX_FILE_BYTES = 16 * MAX_DIFF_BYTES;
const PATCH_FORMAT = ['--no-color', '--src-prefix=a/', '--dst-prefix=b/', '--submodule=short'];

export type CapturedDiff = { diff: Diff; problem?: undefined } | { diff?: undefined; problem: string };

interface Patch {
  file: string;
  /** An estimate, so that a file with no chance of fitting is not read. */
  bytes: number;
  /** Undefined if the file cannot be read. */
  read(): string | undefined;
}

/** The uncommitted changes to the snapshot's files, new ones included. Excluded paths are not among those. */
export async function captureDiff(project: Project, snapshot: Snapshot): Promise<CapturedDiff> {
  if (snapshot.state === 'unknown') return { problem: snapshot.reason };
  try {
    const readable = new Set(snapshot.files.filter((file) => isReadable(project, file)).slice(0, MAX_FILES));
    const unread = snapshot.files.filter((file) => !readable.has(file)).map((file) => file.path);
    const [changed, added] = await Promise.all([
      trackedPatches(project, snapshot, [...readable]),
      untrackedPatches(project, [...readable]),
    ]);
    return { diff: fitPatches(project, [...changed, ...added], unread) };
  } catch (error) {
    return { problem: project.privacy.reasonFor(error) };
  }
}

/** Whole patches first, so that one huge file does not crowd out the rest; then the start of one that did not fit. */
function fitPatches({ privacy }: Project, patches: Patch[], unread: string[]): Diff {
  const incomplete: string[] = [];
  let text = '';
  let room = MAX_DIFF_BYTES;
  let firstCut: string | undefined;
  for (const patch of patches) {
    const raw = firstCut && patch.bytes > room ? undefined : patch.read();
    const redacted = raw && privacy.redact(raw).replace(/(?<!\n)$/, '\n');
    if (redacted && byteLength(redacted) <= room) {
      text += redacted;
      room -= byteLength(redacted);
    } else {
      firstCut ??= redacted;
      incomplete.push(privacy.redact(patch.file));
    }
  }
  const start = clip(firstCut ?? '', room);
  return {
    text: text + start.slice(0, start.lastIndexOf('\n') + 1),
    max_bytes: MAX_DIFF_BYTES,
    incomplete: [...incomplete, ...unread],
  };
}

/** Not so for a name that was redacted or escaped, or for a folder in a deleted file's place, which may hold excluded ones. */
function isReadable({ worktree }: Project, file: ChangedFile): boolean {
  const stats = unless([...MISSING, 'EACCES'], () => lstatSync(path.join(worktree, file.path)));
  if (file.status === 'deleted') return !stats?.isDirectory();
  return stats !== undefined && stats.size <= MAX_FILE_BYTES && !file.path.endsWith('/');
}

async function trackedPatches(
  project: Project,
  { head }: KnownSnapshot,
  files: ChangedFile[],
): Promise<Patch[]> {
  const paths = files.flatMap((file) => [file.path, ...(file.from === undefined ? [] : [file.from])]);
  if (paths.length === 0) return [];
  const base = head ?? (await emptyTree(project));
  const output = await git(project, [...PLAIN_DIFF, ...PATCH_FORMAT, base, '--', ...literal(paths)]);
  return output
    .toString()
    .split(/(?<=\n)(?=diff --git )/)
    .filter(Boolean)
    .map((text) => ({
      file: /^diff --git .* "?b\/(.*?)"?\n/.exec(text)?.[1] ?? 'a file',
      bytes: text.length,
      read: () => text,
    }));
}

/** Git is asked, since under jj the snapshot does not tell untracked files from added ones. */
async function untrackedPatches(project: Project, files: ChangedFile[]): Promise<Patch[]> {
  const paths = files
    .filter(({ status }) => status === 'untracked' || status === 'added')
    .map((file) => file.path);
  if (paths.length === 0) return [];
  const output = await git(project, ['ls-files', '-z', '--others', '--', ...literal(paths)]);
  return splitRecords(output)
    .filter(Boolean)
    .map(decodeName)
    .map((file) => ({
      file,
      bytes: files.find((known) => known.path === file)?.size ?? 0,
      read: () => unless([...MISSING, 'EACCES', 'not_a_file'], () => newFilePatch(project, file)),
    }));
}

/** `git diff` shows an untracked file only once it is in the index, which harn never writes. */
function newFilePatch({ worktree }: Project, file: string): string {
  const absolute = path.join(worktree, file);
  const stats = lstatSync(absolute);
  const isLink = stats.isSymbolicLink();
  const content = isLink ? readlinkSync(absolute, 'buffer') : (readRegularFile(absolute) ?? Buffer.alloc(0));
  const fileMode = stats.mode & 0o100 ? '100755' : '100644';
  const [from, to] = [`a/${file}`, `b/${file}`].map((name) =>
    /["\\\n\t\r]/.test(name) ? JSON.stringify(name) : name,
  );
  const header = `diff --git ${from} ${to}\nnew file mode ${isLink ? '120000' : fileMode}\n`;
  if (content.length === 0) return header;
  if (content.includes(0)) return `${header}Binary files /dev/null and ${to} differ\n`;
  const text = content.toString();
  const lines = text.replace(/\n$/, '').split('\n');
  const ending = text.endsWith('\n') ? '' : '\\ No newline at end of file\n';
  return `${header}--- /dev/null\n+++ ${to}\n@@ -0,0 +1,${lines.length} @@\n+${lines.join('\n+')}\n${ending}`;
}

function literal(paths: string[]): string[] {
  return paths.map((file) => `:(literal)${file}`);
}
