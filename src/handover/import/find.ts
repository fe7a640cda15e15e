import path from 'node:path';
import type { Adapter } from '#adapters/adapter';
import { ADAPTERS } from '#adapters/index';
import type { Found, TranscriptReader } from '#adapters/transcripts/contract';
import { errorMessage, HarnError } from '#base/errors';
import { worktreesOfStore } from '#base/project/locate';
import type { Project } from '#base/project/project';
import { homeDirectory } from '#base/settings/home';
import { sessionFiles } from '#base/store/layout';
import { withTemporaryFolder } from '#base/temporary-folder';
import { MINUTE_MS } from '#base/text/format';
import { readHeartbeat } from '#session/heartbeat';
import { instancesInEnvironment } from '#session/instance';
import { readNote } from '#session/transcript/note';
import { worktreeAt } from '#session/transcript/places';
import type { Transcript } from '#session/transcript/reading';

export interface ReadableHost {
  adapter: Adapter;
  reader: TranscriptReader;
}

/** A session in a host's own store. */
export type NativeSession = Found & ReadableHost;

export type Warn = (problem: string) => void;

export async function readableHosts(): Promise<ReadableHost[]> {
  const loaded = ADAPTERS.map(async (adapter) => ({
    adapter,
    reader: (await adapter.loadReader?.())?.reader,
  }));
  return (await Promise.all(loaded)).flatMap(({ adapter, reader }) => (reader ? { adapter, reader } : []));
}

/** The sessions that seem to be this project's, latest first. Reading one settles it. A host that fails is left out. */
export async function findNative(
  project: Project,
  warn: Warn,
  since = 0,
  onlyHost?: string,
): Promise<NativeSession[]> {
  const folders = [...new Set([project.root, project.worktree, ...worktreesOfStore(project.root)])];
  const search = { folders, home: homeDirectory(), env: process.env, since };
  const byHost = (await readableHosts())
    .filter(({ adapter }) => adapter.id === (onlyHost ?? adapter.id))
    .map(async (host) => {
      try {
        return (await host.reader.find(search)).map((found) => ({ ...found, ...host }));
      } catch (error) {
        warn(`${host.adapter.label}'s own sessions could not be listed: ${errorMessage(error)}`);
        return [];
      }
    });
  const isOurs = new Map<string, boolean>();
  return (await Promise.all(byHost))
    .flat()
    .filter(({ cwd, modifiedAt }) => {
      if (cwd !== undefined && !isOurs.has(cwd)) isOurs.set(cwd, worktreeAt(project, cwd) !== undefined);
      return modifiedAt > since && (cwd === undefined || isOurs.get(cwd));
    })
    .sort((a, b) => b.modifiedAt - a.modifiedAt);
}

export function isForgotten({ store }: Project, { sessionId }: Found): boolean {
  return store.stat(sessionFiles(store, sessionId).forgotten) !== undefined;
}

/** Whether the host has work that harn has not: no hook ever ran for the session, or it grew after its import. */
export function isUnrecorded({ store }: Project, { sessionId, modifiedAt }: Found): boolean {
  const files = sessionFiles(store, sessionId);
  if (!store.stat(files.directory)) return true;
  const { imported } = readNote(store, files);
  if (imported === undefined) return !store.stat(files.wiring);
  return modifiedAt > imported && !readHeartbeat(store, sessionId);
}

/** The ids of the sessions whose agent runs this command. `sessions` are latest first. */
export function callers({ settings }: Project, sessions: NativeSession[]): Set<string> {
  const named = instancesInEnvironment();
  const ids = new Set(named.map(({ sessionId }) => sessionId));
  const hosts = new Set(named.map(({ adapterId }) => adapterId));
  for (const { sessionId, adapter, modifiedAt } of sessions) {
    if (hosts.has(adapter.id) || !adapter.isOwnShell?.(process.env)) continue;
    // The host has just written down the call that started this process.
    if (Date.now() - modifiedAt < settings.sessions.live_minutes * MINUTE_MS) ids.add(sessionId);
    hosts.add(adapter.id);
  }
  return ids;
}

/** Lends the session's transcript. One that has to be exported is removed again afterwards. */
export async function withTranscript<T>(
  session: NativeSession,
  use: (transcript: Transcript) => Promise<T>,
): Promise<T> {
  const { adapter, reader, file, cwd } = session;
  if (file !== undefined) return use({ adapter, reader, file, cwd });
  const exportTo = reader.export;
  if (!exportTo) throw new HarnError('no_transcript', `${adapter.label} has no transcript of this session.`);
  return withTemporaryFolder('harn-', async (folder) => {
    const target = path.join(folder, 'export.json');
    await exportTo(session, target);
    return use({ adapter, reader, file: target, cwd });
  });
}
