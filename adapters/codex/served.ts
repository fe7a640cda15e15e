import type { ServedRoute } from '../served.ts';

/** A hook fails if it names a field that the event lacks, so these are only the ones that are always there. */
const COMMON = ['hook_event_name', 'session_id', 'turn_id', 'cwd', 'transcript_path', 'model'];

export const served: ServedRoute = {
  fieldsByEvent: {
    PostToolUse: [...COMMON, 'permission_mode', 'tool_name', 'tool_use_id', 'tool_input', 'tool_response'],
    PostModelRequest: [...COMMON, 'kind', 'status', 'error', 'token_usage'],
  },
  isInEveryTurn: true,
  // Only a subagent's events have `agent_id`, but every call names its thread.
  restore: (input, { threadId }) => ({ payload: { thread_id: threadId, ...input }, env: {} }),
};
