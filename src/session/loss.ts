import fs from 'node:fs';
import path from 'node:path';
import { errorCode } from '#base/errors';
import { commonDirectory, readGitFile } from '#base/project/locate';
import type { Project } from '#base/project/project';
import { entry, ifPossible } from '#base/store/files';
import { sessionFiles } from '#base/store/layout';
import type { Store } from '#base/store/store';
import { ago, now } from '#base/text/format';
import { readNote } from './transcript/note.ts';

// A store cannot tell that it was deleted, or that it took no writes. So each session has a witness in the Git
// directory: a file named by its hash, which holds the time when its journal began.

const MAX_WITNESSES = 500;
const MISSED = 'missed';
const WRITE_FAULTS: Record<string, string> = {
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk is full',
  EFBIG: 'files may grow no larger',
  EROFS: 'the store is read-only',
  EACCES: 'the store is read-only',
  EPERM: 'the store is read-only',
};

/** Call it after the journal has its first entry. */
export function noteJournalBegun(project: Project, sessionId: string): void {
  const witness = witnessOf(project, sessionId);
  if (witness) create(witness, now());
}

/** Leaves an empty file, which a full disk still takes, if the error shows that the store refused a record. */
export function noteIfUnrecorded(project: Project, sessionId: string, error: unknown): void {
  if (!WRITE_FAULTS[errorCode(error) ?? '']) return;
  const { store } = project;
  const witness = witnessOf(project, sessionId);
  const isNoted = ifPossible(() => store.claim(missedFile(store, sessionId))) !== undefined;
  if (!isNoted && witness) create(`${witness}.${MISSED}`, '');
}

/** What a session's record is known to lack, as a clause. */
export function describeLoss(project: Project, sessionId: string): string | undefined {
  const { store } = project;
  const witness = witnessOf(project, sessionId);
  const missed = store.stat(missedFile(store, sessionId)) ?? (witness && entry(`${witness}.${MISSED}`, '.'));
  const losses = [
    witness && wasRemoved(store, sessionId, witness)
      ? "this session's record was deleted (as by `git clean -x`), so its earlier requests, pins, edits and checks are missing"
      : [],
    missed
      ? `the store could not be written (first ${ago(missed.mtime.toISOString())}), so requests, edits and checks from then may be missing`
      : [],
  ];
  return losses.flat().join('; ') || undefined;
}

/** Why nothing can be recorded at this moment, as a clause. An append may fit where a new block does not. */
export function describeWriteFault(store: Store, sessionId: string): string | undefined {
  const name = `${sessionFiles(store, sessionId).directory}/probe.tmp.${process.pid}`;
  try {
    store.claim(name, ' '.repeat(4096));
    return undefined;
  } catch (error) {
    const fault = WRITE_FAULTS[errorCode(error) ?? ''];
    return fault && `${fault}, so the latest requests, edits and checks may be missing`;
  } finally {
    ifPossible(() => store.remove(name));
  }
}

/** The hashes of the sessions that have a witness, with when each began, newest first. */
export function witnessedSessions(project: Project): { name: string; time: number }[] {
  const folder = witnessFolder(project);
  const names = (folder && ifPossible(() => fs.readdirSync(folder))) || [];
  return names
    .map((name) => ({ name, time: entry(folder ?? '', name)?.mtimeMs ?? 0 }))
    .sort((a, b) => b.time - a.time);
}

export function trimWitnesses(project: Project): void {
  const folder = witnessFolder(project);
  if (!folder || (ifPossible(() => fs.readdirSync(folder).length) ?? 0) <= MAX_WITNESSES) return;
  for (const { name } of witnessedSessions(project).slice(MAX_WITNESSES / 2))
    ifPossible(() => fs.unlinkSync(path.join(folder, name)));
}

/** One session's, or all. */
export function removeWitness(project: Project, sessionId?: string): void {
  const target = sessionId === undefined ? witnessFolder(project) : witnessOf(project, sessionId);
  for (const each of target ? [target, `${target}.${MISSED}`] : [])
    ifPossible(() => fs.rmSync(each, { recursive: true, force: true }));
}

/** For `forget --all`, so that doctor does not take the empty store for a fault. */
export function noteErasure(project: Project): void {
  const folder = witnessFolder(project);
  if (folder) ifPossible(() => fs.writeFileSync(`${folder}-erased`, now()));
}

/** In epoch milliseconds, or 0. */
export function lastErasure(project: Project): number {
  const folder = witnessFolder(project);
  return (folder && entry(`${folder}-erased`, '.')?.mtimeMs) || 0;
}

/** The journal began again after the witness was made, and no checkpoint is left from before. */
function wasRemoved(store: Store, sessionId: string, witness: string): boolean {
  const witnessed = readGitFile(witness);
  // A killed hook may have written only half of the time.
  if (!witnessed?.endsWith('Z')) return false;
  const files = sessionFiles(store, sessionId);
  const firstTime = (name: string): string | undefined =>
    /"(?:created_)?at":"([^"]+)"/.exec(store.read(name, { length: 512 })?.toString() ?? '')?.[1];
  const begun = firstTime(files.journal) ?? now();
  // An import has brought back what the host's transcript holds.
  if (begun <= witnessed || readNote(store, files).imported) return false;
  const [oldest] = store.list(files.capsules).sort();
  return !oldest || (firstTime(`${files.capsules}/${oldest}`) ?? begun) >= begun;
}

function missedFile(store: Store, sessionId: string): string {
  return `${sessionFiles(store, sessionId).directory}/${MISSED}`;
}

function witnessFolder(project: Project): string | undefined {
  const common = commonDirectory(project);
  return common && path.join(common, 'harn', 'sessions');
}

function witnessOf(project: Project, sessionId: string): string | undefined {
  const folder = witnessFolder(project);
  return folder && path.join(folder, project.store.hash(sessionId));
}

function create(file: string, content: string): void {
  ifPossible(() => {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, content, { flag: 'wx' });
  });
}
