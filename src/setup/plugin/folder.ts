import { lstatSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import { LAUNCHER, readJson } from '#adapters/plugin';
import { obstacleAt, removeIfEmpty, resolveLinks } from '#base/edits/user-files';
import { HarnError, MISSING, unless } from '#base/errors';
import { writeAtomically } from '#base/store/atomic';
import { readRegularFile } from '#base/store/files';
import { quoteName } from '#base/text/quote';
import type { Tree } from './tree.ts';

/** Lists the files that a build wrote. Only those are ever replaced or removed. */
const RECORD = '.harn-plugin.json';
/** A folder that holds only these counts as empty. */
const HARMLESS = ['.git', '.DS_Store'];
const isInside = (file: string): boolean =>
  file.split('/').every((part) => !['', '.', '..', '.git'].includes(part.toLowerCase()));
const RecordSchema = v.object({ files: v.array(v.pipe(v.string(), v.check(isInside))) });

/** What it takes to make a folder hold a tree. */
export interface FolderChange {
  folder: string;
  tree: Tree;
  toWrite: string[];
  toRemove: string[];
}

/** Refuses, before anything is written, a folder that is somebody else's or has their file in the way. */
export function planFolder(given: string, tree: Tree): FolderChange {
  const obstacle = obstacleAt(path.join(given, RECORD));
  if (obstacle) throw refusal(`${quoteName(path.join(given, RECORD))} ${obstacle}.`);
  const folder = resolveLinks(given);
  const recorded = recordedFiles(folder);
  const present = unless(MISSING, () => readdirSync(folder)) ?? [];
  if (!recorded && present.some((name) => !HARMLESS.includes(name)))
    throw refusal(`${quoteName(given)} is not empty, and \`harn plugin build\` did not make it.`);
  const toWrite = [...tree.files].flatMap(([file, content]) => {
    const target = path.join(folder, file);
    if (obstacleAt(target) || resolveLinks(target) !== target)
      throw refusal(`A link, a file or a folder stands in the way of ${quoteName(target)}.`);
    const existing = readRegularFile(target);
    if (existing?.equals(content)) return [];
    if (existing && !recorded?.includes(file)) throw refusal(`${quoteName(target)} is not harn's.`);
    return file;
  });
  return { folder, tree, toWrite, toRemove: (recorded ?? []).filter((file) => !tree.files.has(file)) };
}

/** File by file, since a host may be running hooks from the folder. A run that is cut short can be repeated. */
export function writeFolder({ folder, tree, toWrite, toRemove }: FolderChange): void {
  const write = (file: string, content: string | Buffer): void => {
    const target = path.join(folder, file);
    mkdirSync(path.dirname(target), { recursive: true });
    const isProgram = ['.sh', '.cjs'].some((ending) => file.endsWith(LAUNCHER.replace('.sh', ending)));
    writeAtomically(target, content, { mode: isProgram ? 0o755 : 0o644, durable: false });
  };
  const record = (files: string[]): void =>
    write(RECORD, `${JSON.stringify({ files: files.sort() }, null, 2)}\n`);
  record([...tree.files.keys(), ...toRemove]);
  for (const [file, content] of tree.files) if (toWrite.includes(file)) write(file, content);
  if (toRemove.length === 0) return;
  removeFiles(folder, toRemove);
  record([...tree.files.keys()]);
}

/** Whatever else is in the folder stays. */
export function removeTree(given: string): void {
  const folder = resolveLinks(given);
  removeFiles(folder, [...(recordedFiles(folder) ?? []), RECORD]);
  removeIfEmpty(given);
}

export function holdsTree(folder: string): boolean {
  return recordedFiles(folder) !== undefined;
}

function recordedFiles(folder: string): string[] | undefined {
  const record = v.safeParse(RecordSchema, readJson(folder, RECORD));
  return record.success && resolveLinks(path.join(folder, RECORD)) === path.join(resolveLinks(folder), RECORD)
    ? record.output.files
    : undefined;
}

function removeFiles(folder: string, files: string[]): void {
  for (const file of files.map((name) => path.join(folder, name))) {
    // A link may lead out of the folder.
    if (resolveLinks(file) !== file || !unless(MISSING, () => lstatSync(file))?.isFile()) continue;
    rmSync(file);
    for (let parent = path.dirname(file); parent !== folder; parent = path.dirname(parent))
      removeIfEmpty(parent);
  }
}

function refusal(cause: string): HarnError {
  return new HarnError(
    'not_our_folder',
    `${cause} Nothing was changed. Move that aside, or name a new folder.`,
  );
}
