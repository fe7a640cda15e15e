import type { Inference, Memory } from '../adapter.ts';
import type { EventDetail, HostEvent } from '../events.ts';
import { startSource } from '../grouped-hooks.ts';
import { amount, type Fields, fields, identifier } from '../payload.ts';
import { compressionIn, isMainConversation, messagesOf } from './messages.ts';

/*
 * The notes:
 *   start        the source of a session start that has not been acted on, or `done`
 *   compression  a hash that tells the latest compression from the one before
 *   isSaved      /compress has just made a checkpoint
 *   isAsking     the user is being asked to allow a call
 *   isDelegated  the latest request was a subagent's, whose tool calls look like the main agent's
 *   skill        the skill that has just been loaded, with no request since
 *   remark       a hash of what the model last said before a tool call
 *   remarked     how many characters of such remarks this turn has had, spaces aside
 */
export function infer({ detail }: HostEvent, payload: Fields, memory: Memory): Inference {
  const { notes } = memory;
  switch (detail.type) {
    // Context given here is lost after /clear, and in one-shot mode becomes part of the prompt.
    case 'session_start':
      return { details: [], notes: { ...notes, start: detail.source, isAsking: undefined } };
    case 'prompt':
      return atPrompt(detail.text, notes);
    case 'permission_request':
      return { details: [detail], notes: { ...notes, isAsking: true } };
    case 'compacting':
      return { details: [detail], notes: { ...notes, isSaved: true } };
    case 'model_request':
      return isMainConversation(payload)
        ? atRequest(payload, memory)
        : { details: [], notes: { ...notes, isDelegated: true } };
    case 'reply':
      return { details: [endOfTurn(detail.text, notes)], notes: { ...notes, isAsking: undefined } };
    default: {
      const skill =
        payload.tool_name === 'activate_skill' ? identifier(fields(payload.tool_input).name) : undefined;
      const mustNotReply = notes.isDelegated === true;
      return { details: [detail], mustNotReply, notes: { ...notes, isAsking: undefined, skill } };
    }
  }
}

function atPrompt(typed: string, { start, isAsking, skill, compression, isSaved }: Fields): Inference {
  const details: EventDetail[] = [];
  if (start !== 'done') details.push({ type: 'session_start', source: startSource(start) });
  // A call that the user turns down ends the turn with no event at all.
  if (isAsking) details.push({ type: 'interrupt', refused: true });
  // A skill's slash command loads it, and then sends only its argument, or words of the host's own.
  const text = identifier(skill) ? `/${skill} ${typed.replace(`Use the skill ${skill}`, '')}`.trim() : typed;
  return { details: [...details, { type: 'prompt', text }], notes: { start: 'done', compression, isSaved } };
}

function atRequest(payload: Fields, { notes, hash }: Memory): Inference {
  const messages = messagesOf(payload);
  const details: EventDetail[] = [];
  const next: Fields = {
    start: notes.start,
    compression: notes.compression,
    remark: notes.remark,
    remarked: notes.remarked,
  };

  const remarks = messages.slice(messages.findLastIndex(({ isModel }) => !isModel) + 1);
  const remark = remarks.at(-1)?.content;
  if (remark) next.remark = hash(`${remarks.length} ${remark}`);
  if (remark && next.remark !== notes.remark) {
    details.push({ type: 'actions', actions: [{ type: 'message', text: remark }] });
    next.remarked = (amount(notes.remarked) ?? 0) + remark.replace(/\s/g, '').length;
  }

  const compression = compressionIn(messages);
  if (compression) next.compression = hash(JSON.stringify(compression));
  if (compression && next.compression !== notes.compression) {
    // The journal has lost nothing, so a checkpoint made now is as good as one made just before.
    if (!notes.isSaved) details.push({ type: 'compacting' });
    details.push({ type: 'compacted', summary: compression.summary });
  }
  return { details: [...details, { type: 'model_request' }], notes: next };
}

/**
 * The host gives all that the model said in the turn, with spaces of its own between the pieces. It reports a turn
 * that failed or was cancelled in the same way, so that only the lack of last words tells them from one that ended.
 */
function endOfTurn(said: string | undefined, notes: Fields): EventDetail {
  const text = said
    ?.replace(new RegExp(`^(?:\\s*\\S){${Math.trunc(amount(notes.remarked) ?? 0)}}`), '')
    .trim();
  return text ? { type: 'reply', text } : { type: 'failure', cause: 'no_reply', modelUnavailable: true };
}
