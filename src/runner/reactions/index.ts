import type { Reactions } from '../context.ts';
import { onCompacted } from './compacted.ts';
import { onCompacting } from './compacting.ts';
import { onSessionEnd } from './session-end.ts';
import { onSessionStart } from './session-start.ts';
import { onFailure, onModelRequest, onPrompt, onReply, onTool } from './turn.ts';

/** A hook bundles the reactions that it usually needs, and loads this table for any other. */
export const REACTIONS: Reactions = {
  session_start: onSessionStart,
  prompt: onPrompt,
  tool: onTool,
  model_request: onModelRequest,
  reply: onReply,
  failure: onFailure,
  compacting: onCompacting,
  compacted: onCompacted,
  session_end: onSessionEnd,
  interrupt: {},
  withdrawn: {},
  permission_request: {},
  actions: {},
  subagent_report: {},
  checklist_item: {},
  model_response: {},
  usage: {},
};
