import { type Fields, fields, list, text } from '../payload.ts';

/** What the host makes the model say after a summary. The summary's own tags are the model's, and may be missing. */
export const ACKNOWLEDGEMENT = 'Got it. Thanks for the additional context!';
const SESSION_CONTEXT = /^\s*<session_context>[\s\S]*?<\/session_context>/;

export interface Message {
  isModel: boolean;
  content: string;
}

/** The text of a BeforeModel request. Tool calls and their results are not in it. */
export function messagesOf(payload: Fields): Message[] {
  return list(fields(payload.llm_request).messages)
    .map(fields)
    .map(({ role, content }) => ({ isModel: role === 'model', content: text(content) ?? '' }));
}

/** A subagent's requests carry the same session id, but do not open with the host's account of the session. */
export function isMainConversation(payload: Fields): boolean {
  return SESSION_CONTEXT.test(messagesOf(payload)[0]?.content ?? '');
}

/** The summary that a compressed conversation opens with, and the first message that was kept after it. */
export function compressionIn(messages: Message[]): { summary: string; firstKept: string } | undefined {
  const at = messages.slice(0, 3).findIndex(({ isModel, content }) => isModel && content === ACKNOWLEDGEMENT);
  const summary = messages[at - 1]?.content.replace(SESSION_CONTEXT, '').trim();
  return summary ? { summary, firstKept: messages[at + 1]?.content ?? '' } : undefined;
}
