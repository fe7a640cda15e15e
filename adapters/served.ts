import type { Environment, Fields } from './payload.ts';

export const SERVER_NAME = 'harn';
/** The MCP tool that hosts call as a hook. It is not listed, so the model never sees it. */
export const HOOK_TOOL = 'hook';
/** The key of that tool's input which holds the hook's name and flags, and by which our entries are known. */
export const HOOK_KEY = 'harn_hook';

/** How a host sends its frequent events to the MCP server, which spares a process for each. */
export interface ServedRoute {
  /** The events that go this way, each with the fields to pass on. The host sends no others. */
  fieldsByEvent: Record<string, readonly string[]>;
  /** Every turn has such an event, so a turn without one shows that the server is not reached. */
  isInEveryTurn: boolean;
  /** What a command hook would have been given. `env` is the server's own. */
  restore(input: Fields, meta: Fields, env: Environment): { payload: Fields; env: Environment };
}
