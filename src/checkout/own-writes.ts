import { lstatSync } from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import type { Plan } from '#base/edits/plan';
import { MISSING, unless } from '#base/errors';
import { pathWithin } from '#base/project/locate';
import type { Project } from '#base/project/project';
import { LAYOUT } from '#base/store/layout';
import { appendRecords, readLines } from '#base/store/records';

/** A file's or folder's change time before and after harn wrote there. Before is 0 for a new one. */
const WriteSchema = v.object({ path: v.string(), before: v.number(), after: v.number() });
const TAIL_BYTES = 32 * 1024;

/** Runs a write of harn's own, and notes the change times that it causes, so that they age no check. */
export function asOwnWrite<T>({ store, worktree }: Project, files: string[], write: () => T): T {
  const names = new Set(files.flatMap((file) => withFolders(pathWithin(worktree, file))));
  const timeOf = (name: string): number =>
    unless([...MISSING, 'EACCES'], () => lstatSync(path.join(worktree, name)).ctimeMs) ?? 0;
  const earlier = [...names].map((name) => ({ name, before: timeOf(name) }));
  const result = write();
  const writes = earlier
    .map(({ name, before }) => ({ path: store.hash(path.join(worktree, name)), before, after: timeOf(name) }))
    .filter(({ before, after }) => before !== after);
  if (writes.length > 0 && store.exists()) appendRecords(store, LAYOUT.ownWrites, writes);
  return result;
}

export function applyAsOwn(project: Project, plan: Plan): void {
  asOwnWrite(
    project,
    plan.changes.map(({ realFile }) => realFile),
    () => plan.apply(),
  );
}

/** Gives a function from a path's change time to the one that it would have without harn's own writes. */
export function withoutOwnWrites({ store, worktree }: Project): (name: string, time: number) => number {
  const writes = readLines(store, LAYOUT.ownWrites, WriteSchema, TAIL_BYTES).records.toReversed();
  const times = new Set(writes.map(({ after }) => after));
  return (name, time) => {
    if (!times.has(time)) return time;
    const hash = store.hash(path.join(worktree, name));
    return writes.reduce(
      (known, write) => (write.path === hash && write.after === known ? write.before : known),
      time,
    );
  };
}

function withFolders(name: string | undefined): string[] {
  if (name === undefined) return [];
  return name === '.' ? [name] : [name, ...withFolders(path.posix.dirname(name))];
}
