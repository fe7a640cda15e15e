import { ADAPTERS, findAdapter } from '#adapters/index';

/** One agent in a session: the main one, or with `agentId` a subagent. */
export interface Instance {
  sessionId: string;
  agentId?: string;
  /** Null for a person at a terminal. */
  adapterId: string | null;
}

export function instanceId({ sessionId, agentId }: Instance): string {
  return agentId ?? sessionId;
}

/** The agents whose shell this process runs in: more than one if a host was started from inside another. */
export function instancesInEnvironment(): Instance[] {
  return ADAPTERS.flatMap((adapter) => {
    const found = adapter.sessionFromEnvironment(process.env);
    return found ? [{ ...found, adapterId: adapter.id }] : [];
  });
}

/** Whether an agent ran this command, rather than a person. */
export function isAgentsShell(): boolean {
  return instancesInEnvironment().length > 0 || ADAPTERS.some((adapter) => adapter.isOwnShell?.(process.env));
}

/** How a session's agent is named to people and to other agents. */
export function hostName(adapterId: string | null): string {
  return adapterId === null ? 'operator' : (findAdapter(adapterId)?.id ?? 'unknown host');
}
