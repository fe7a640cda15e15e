import { ADAPTER_IDS } from '#adapters/index';
import { errorCode, errorMessage, HarnError } from '#base/errors';
import type { Project } from '#base/project/project';
import { sessionFiles } from '#base/store/layout';
import { ago } from '#base/text/format';
import { quoteName } from '#base/text/quote';
import { callingInstances } from './caller.ts';
import { sessionFolders } from './folders.ts';
import { type Heartbeat, isLive, listHeartbeats, readHeartbeat } from './heartbeat.ts';
import { hostName, type Instance, instancesInEnvironment } from './instance.ts';
import { openJournal, openJournalAt } from './journal/journal.ts';
import { openedSession } from './opened.ts';

/** The `--session`, `--instance` and `--adapter` flags. */
export interface SessionChoice {
  session?: string;
  instance?: string;
  adapter?: string;
}

export interface ResolvedInstance extends Instance {
  source: 'flag' | 'environment' | 'heartbeat' | 'opened' | 'operator';
}

const OPERATOR = 'operator';
const HOW_TO_CHOOSE = 'Choose one with --session';
const MIN_PREFIX_LENGTH = 4;

/** The flag, else the host's environment variable, else the only live heartbeat here, else the operator. */
export function resolveInstance(project: Project, choice: SessionChoice): ResolvedInstance {
  const session =
    choice.session === undefined ? defaultSession(project, choice.adapter) : namedSession(project, choice);
  if (choice.instance === undefined) return session;
  if (choice.instance === session.sessionId) return { ...session, agentId: undefined };
  const known = openJournal(project.store, session.sessionId).state.subagents.map(({ agent }) => agent ?? '');
  // With --adapter, a caller introduces a session or an instance that no hook has told of.
  if (!choice.adapter && choice.instance !== session.agentId && !known.includes(choice.instance)) {
    const instances = [session.sessionId, ...known].map(quoteName).join(', ');
    throw new HarnError(
      'unknown_instance',
      `No instance ${quoteName(choice.instance)} in this session. It has: ${instances}. To start one, run \`harn checkpoint create\` with --adapter.`,
    );
  }
  return { ...session, agentId: choice.instance };
}

/** For a read: not knowing who asks is no reason to withhold it. */
export function findReader(resolve: () => ResolvedInstance): {
  reader?: ResolvedInstance;
  ambiguity?: string;
} {
  try {
    return { reader: resolve() };
  } catch (error) {
    if (errorCode(error) !== 'ambiguous_session') throw error;
    return { ambiguity: errorMessage(error) };
  }
}

/** A person at a terminal. Each worktree has its own. */
export function operatorInstance({ worktree, root, store }: Project): ResolvedInstance {
  const sessionId = worktree === root ? OPERATOR : `${OPERATOR}-${store.hash(worktree).slice(0, 8)}`;
  return { sessionId, adapterId: null, source: 'operator' };
}

function liveSessions(project: Project): Heartbeat[] {
  return listHeartbeats(project.store).filter(
    (beat) => beat.worktree === project.worktree && isLive(project, beat),
  );
}

/** The ids that a whole id, or the start of one, may stand for. */
export function sessionsStartingWith(ids: string[], given: string): string[] {
  if (ids.includes(given)) return [given];
  const prefix = given.toLowerCase();
  return prefix.length < MIN_PREFIX_LENGTH
    ? []
    : [...new Set(ids)].filter((id) => id.toLowerCase().startsWith(prefix));
}

export function recordedStartingWith({ store }: Project, given: string): string[] {
  const ids = sessionFolders(store).flatMap(
    (files) => openJournalAt(store, files).state.identity?.session_id ?? [],
  );
  return sessionsStartingWith(ids, given);
}

function namedSession(project: Project, { session = '', adapter }: SessionChoice): ResolvedInstance {
  if (session === OPERATOR) return operatorInstance(project);
  if (session === '')
    throw new HarnError('unknown_session', '--session is empty. Give a session id, or leave the flag out.');
  const known = openJournal(project.store, session).state.identity ?? readHeartbeat(project.store, session);
  if (known && adapter && known.adapter !== adapter) {
    throw new HarnError(
      'adapter_mismatch',
      `Session ${quoteName(session)} belongs to ${hostName(known.adapter)}, not ${adapter}. Leave out --adapter.`,
    );
  }
  const adapterId = known ? known.adapter : (adapter ?? adapterFromCapsulesOrShell(project, session));
  if (adapterId === undefined) {
    const [whole, ...others] = recordedStartingWith(project, session);
    if (whole && whole !== session && others.length === 0) return namedSession(project, { session: whole });
    throw new HarnError(
      'unknown_session',
      `No session ${quoteName(session)} is recorded here. Give the whole id, or as much of it as \`harn sessions\` shows; to start one, run \`harn checkpoint create\` with --adapter ${ADAPTER_IDS.join('|')}.`,
    );
  }
  return { sessionId: session, adapterId, source: 'flag' };
}

/** A session whose journal was lost still has its capsules, and one whose hooks never ran still has its shell. */
function adapterFromCapsulesOrShell({ store }: Project, sessionId: string): string | null | undefined {
  const inShell = instancesInEnvironment().find((instance) => instance.sessionId === sessionId);
  return (
    inShell?.adapterId ?? (store.list(sessionFiles(store, sessionId).capsules).length > 0 ? null : undefined)
  );
}

function defaultSession(project: Project, adapter: string | undefined): ResolvedInstance {
  const heardAt = ({ sessionId }: Instance): number => readHeartbeat(project.store, sessionId)?.heardAt ?? 0;
  // A host started from inside another inherits its variable; the inner one has spoken last.
  const [inShell] = callingInstances(project)
    .filter(({ adapterId }) => !adapter || adapterId === adapter)
    .sort((a, b) => heardAt(b) - heardAt(a));
  if (inShell)
    return { ...inShell, agentId: inShell.agentId ?? subagentHere(project, inShell), source: 'environment' };
  const opened = !adapter && openedSession(project, liveSessions(project)[0]?.heardAt ?? 0);
  if (opened) return { sessionId: opened, adapterId: null, source: 'opened' };
  const only = onlyLiveSession(project, adapter, HOW_TO_CHOOSE);
  // A host whose hooks are not wired has no heartbeat, so its checkpoints go to one session in each worktree.
  return only.source === 'operator' && adapter
    ? { ...only, sessionId: `${only.sessionId}-${adapter}`, adapterId: adapter }
    : only;
}

/** A subagent's shell may have only its parent's id. In a worktree of its own it is known by that. */
function subagentHere({ store, worktree }: Project, { sessionId }: Instance): string | undefined {
  if ((readHeartbeat(store, sessionId)?.worktree ?? worktree) === worktree) return undefined;
  return (
    openJournal(store, sessionId).state.subagents.findLast((each) => each.worktree === worktree)?.agent ??
    undefined
  );
}

/** With none live it is the operator. `advice` says how to choose among several. */
export function onlyLiveSession(
  project: Project,
  adapter: string | undefined,
  advice: string,
): ResolvedInstance {
  const live = liveSessions(project).filter((beat) => !adapter || beat.adapter === adapter);
  const [only] = live;
  if (!only) return operatorInstance(project);
  if (live.length === 1) return { sessionId: only.session_id, adapterId: only.adapter, source: 'heartbeat' };
  throw ambiguousSession(live, advice);
}

export function ambiguousSession(live: Heartbeat[], advice = HOW_TO_CHOOSE): HarnError {
  const rows = live
    .slice(0, 20)
    .map((beat) => `  ${quoteName(beat.session_id)}  ${hostName(beat.adapter)}, ${ago(beat.heardAt)}`);
  return new HarnError(
    'ambiguous_session',
    [`${live.length} sessions are live here. ${advice}:`, ...rows].join('\n'),
  );
}
