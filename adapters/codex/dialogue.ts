import type { Decision, DialogueAction, EventDetail } from '../events.ts';
import { typedByUser } from '../machine-text.ts';
import { type Fields, fields, list, parseFields, text } from '../payload.ts';
import { mcpAction } from '../tool-calls.ts';

const QUESTION_REPLY = /<send_user_message_question_reply>([\s\S]*?)<\/send_user_message_question_reply>/y;
/** What the interface sends when a plan is approved. No payload has the plan itself. */
const PLAN_APPROVAL = /^(?:Implement the plan|Read the approved plan at (.+) and implement it)\.$/;

/** Answers and approvals come as prompts. */
export function promptDetail(prompt: string): Extract<EventDetail, { type: 'prompt' }> {
  const typed = typedByUser(prompt);
  QUESTION_REPLY.lastIndex = 0;
  const [block = '', json = 'null'] = QUESTION_REPLY.exec(typed) ?? [];
  const decisions = list(parseFields(`{"replies":${json}}`).replies).flatMap((reply) =>
    answer(fields(reply).question, [fields(reply).answer].flat()),
  );
  const approval = PLAN_APPROVAL.exec(typed);
  if (approval) decisions.push({ type: 'plan', approved: true, file: approval[1] });
  return { type: 'prompt', text: typed.slice(block.length).trim(), decisions };
}

export function dialogueAction(tool: string, input: Fields, response: unknown): DialogueAction | undefined {
  const message = text(input.message);
  if (tool === 'send_message_to_user_async' && message) return { type: 'message', text: message };
  if (tool !== 'request_user_input') return mcpAction(tool, input, response);
  const given = fields(parseFields(text(response) ?? '').answers);
  const decisions = list(input.questions)
    .map(fields)
    .flatMap(({ id, question }) => answer(question, list(fields(given[text(id) ?? '']).answers)));
  return { type: 'decisions', decisions };
}

function answer(asked: unknown, parts: unknown[]): Decision[] {
  const question = text(asked);
  const given = parts.flatMap((part) => text(part)?.replace(/^user_note: /, '') ?? []).join('; ');
  return question && given ? [{ type: 'answer', question, answer: given }] : [];
}
