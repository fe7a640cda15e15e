import { statSync } from 'node:fs';
import path from 'node:path';
import { ADAPTERS } from '#adapters/index';
import type { Fields } from '#adapters/payload';
import { HarnError } from '#base/errors';
import { folderOfRepositories } from '#base/project/above';
import { locate } from '#base/project/locate';
import { openProject, type Project, projectAt } from '#base/project/project';
import { quoteName } from '#base/text/quote';
import { type Choice, chooseSession, type Purpose, type Question } from '#recovery/work/choose';
import { listHeartbeats, readHeartbeat } from '#session/heartbeat';
import { type Instance, instancesInEnvironment } from '#session/instance';
import { openJournal } from '#session/journal/journal';
import { instanceState } from '#session/journal/state';
import { onlyLiveSession, type ResolvedInstance, resolveInstance } from '#session/resolve';

export interface ServerOptions {
  includePrivate?: boolean;
  adapter?: string;
  directory?: string;
  /** Wired for the user, and so started in any directory. */
  global?: boolean;
  /** Started by the plugin, whose one entry serves every project. */
  plugin?: boolean;
  hostPid?: number;
}

/** What one tool call works on. A server outlives settings, branches and sessions, so nothing is kept between calls. */
export interface Call {
  project: Project;
  includePrivate: boolean;
  /** The calling session, or the one named. Throws if it cannot be told. */
  caller(): ResolvedInstance;
  /** The same, or where no session is known to be calling, the work that is meant here. */
  choose(purpose: Pick<Purpose, 'isWrite'>, question?: Question): Promise<Choice>;
}

export async function openCall(
  options: ServerOptions,
  meta: Fields,
  session: string | undefined,
): Promise<Call> {
  const started = await startingProject(options);
  const known = namedInCall(meta) ?? sessionOfHost(started, options);
  const project = await projectAt(
    started,
    worktreeOf(started, session === undefined ? known : { sessionId: session }),
  );
  if (project.settingsProblem) throw new HarnError('bad_settings', project.settingsProblem);
  const caller = (): ResolvedInstance => {
    if (session !== undefined) return resolveInstance(project, { session });
    if (known) return { ...known, source: 'environment' };
    return onlyLiveSession(project, options.adapter, 'Call again with yours as `session`');
  };
  return {
    project,
    includePrivate: Boolean(
      options.includePrivate || (options.plugin && project.settings.checkpoints.sensitivity === 'private'),
    ),
    caller,
    choose: (purpose, question) =>
      chooseSession(project, { ...question, session }, { ...purpose, isAboutAgent: true, resolve: caller }),
  };
}

async function startingProject({ directory = '.', global }: ServerOptions): Promise<Project> {
  if (!statSync(directory, { throwIfNoEntry: false })?.isDirectory())
    throw new HarnError(
      'no_project',
      `${quoteName(directory)} is not a directory. Correct the server's --directory.`,
    );
  const found = locate(path.resolve(directory));
  const location = global && !found.gitDirectory ? folderOfRepositories(directory) : found;
  if (!location) {
    throw new HarnError(
      'no_project',
      'This server is wired for all your projects, so it works only inside Git repositories. To use it here, run `harn init --mcp`.',
    );
  }
  return openProject(location);
}

function namedInCall(meta: Fields): Instance | undefined {
  return ADAPTERS.flatMap((adapter) => {
    const caller = adapter.sessionFromCall?.(meta);
    return caller ? [{ ...caller, adapterId: adapter.id }] : [];
  })[0];
}

/**
 * The environment names the session that started the server, which is stale once the user clears it.
 * The host's process stays the same, so the session last heard from in that process is the caller.
 */
function sessionOfHost(project: Project, { adapter, hostPid }: ServerOptions): Instance | undefined {
  const { store } = project;
  const first = instancesInEnvironment().find(({ adapterId }) => !adapter || adapterId === adapter);
  // Not every host names a session to its servers, and some start the entry that was written for another.
  const heartbeats = listHeartbeats(store).filter((beat) => !first || beat.adapter === first.adapterId);
  const own = first && readHeartbeat(store, first.sessionId);
  const [sameHost] = [hostPid, process.ppid, own?.host_pid].flatMap((pid) =>
    heartbeats.filter((beat) => pid && beat.host_pid === pid),
  );
  if (sameHost) return { sessionId: sameHost.session_id, adapterId: sameHost.adapter };
  const hasEnded = first && !own && openJournal(store, first.sessionId).state.identity !== null;
  return hasEnded ? undefined : first;
}

/** The agent may have moved to another worktree of the project since the server started. */
function worktreeOf(
  { store }: Project,
  caller: Pick<Instance, 'sessionId' | 'agentId'> | undefined,
): string | undefined {
  if (!caller) return undefined;
  const { sessionId, agentId } = caller;
  const own = agentId && instanceState(openJournal(store, sessionId).state, agentId).worktree;
  return own || readHeartbeat(store, sessionId)?.worktree;
}
