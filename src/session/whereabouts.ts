import * as v from 'valibot';
import { projectsAbove } from '#base/project/above';
import { type Location, locate, pathWithin } from '#base/project/locate';
import { Hashed } from '#base/store/fields';
import { LAYOUT, sessionFiles } from '#base/store/layout';
import { appendRecords, readLines } from '#base/store/records';
import { Store } from '#base/store/store';
import { instancesInEnvironment } from './instance.ts';

const DepartureSchema = v.object({ stream_hash: Hashed, session_hash: Hashed });
const TAIL_BYTES = 16 * 1024;

/** A session has gone to another worktree. Its work is still looked for on the stream that it left. */
export function noteDeparture(store: Store, sessionId: string, stream: string): void {
  appendRecords(store, LAYOUT.departures, [
    { stream_hash: store.hash(stream), session_hash: store.hash(sessionId) },
  ]);
}

/** The hashes of the sessions that lately left a stream so, oldest first. */
export function departuresFrom(store: Store, stream: string): Set<string> {
  const { records } = readLines(store, LAYOUT.departures, DepartureSchema, TAIL_BYTES);
  const wanted = store.hash(stream);
  return new Set(records.filter((each) => each.stream_hash === wanted).map((each) => each.session_hash));
}

/**
 * The project that a command means. An agent that has changed into a submodule or a nested repository is still in
 * its session's project, and so is a person where harn has never recorded anything.
 */
export async function locateCommand(cwd: string): Promise<Location> {
  const nearest = locate(cwd);
  const above = projectsAbove(nearest);
  const [outer] = above;
  if (!outer) return nearest;
  const hasCaller = ({ root }: Location): boolean => {
    const store = new Store(root);
    return instancesInEnvironment().some(({ sessionId }) =>
      store.stat(sessionFiles(store, sessionId).heartbeat),
    );
  };
  const isSubmodule =
    nearest.gitDirectory && outer.gitDirectory && pathWithin(outer.gitDirectory, nearest.gitDirectory);
  const isPartOfOuter = isSubmodule && !new Store(nearest.root).exists();
  return [nearest, ...above].find(hasCaller) ?? (isPartOfOuter ? outer : nearest);
}
