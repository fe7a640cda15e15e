import type { Fields } from '../payload.ts';
import type { ServedRoute } from '../served.ts';

const COMMON = [
  ...['hook_event_name', 'session_id', 'prompt_id', 'agent_id', 'agent_type'],
  ...['cwd', 'transcript_path', 'permission_mode', 'model', 'context_window'],
];
const CALL = [...COMMON, 'tool_name', 'tool_use_id', 'tool_input', 'duration_ms'];
const TASK = [...COMMON, 'task_id', 'task_subject'];
const NOT_TEXT = [
  'context_window',
  'tool_input',
  'tool_response',
  'tool_calls',
  'duration_ms',
  'is_interrupt',
  'index',
  'final',
];

export const served: ServedRoute = {
  fieldsByEvent: {
    PostToolUse: [...CALL, 'tool_response'],
    PostToolUseFailure: [...CALL, 'error', 'is_interrupt'],
    PostToolBatch: [...COMMON, 'tool_calls'],
    MessageDisplay: [...COMMON, 'message_id', 'index', 'delta', 'final'],
    TaskCreated: TASK,
    TaskCompleted: TASK,
  },
  isInEveryTurn: false,
  // A server is given no CLAUDE_PID, so one that it has is an outer session's.
  restore: (input, _meta, env) => ({
    payload: withTypes(input),
    env: { CLAUDE_PROJECT_DIR: env.CLAUDE_PROJECT_DIR },
  }),
};

/** Every value arrives as a string: JSON for what was not one, and '' for what was missing. */
function withTypes(input: Fields): Fields {
  const given = Object.entries(input).filter(([, value]) => value !== '');
  return Object.fromEntries(
    given.map(([key, value]) => [key, NOT_TEXT.includes(key) ? decoded(value) : value]),
  );
}

function decoded(value: unknown): unknown {
  try {
    return typeof value === 'string' ? JSON.parse(value) : value;
  } catch {
    // Some tools answer in plain text.
    return value;
  }
}
