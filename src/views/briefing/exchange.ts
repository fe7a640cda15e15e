import { GAP } from '#base/text/clip';
import { codeSpan, quoteData, quoteName, quoteUser } from '#base/text/quote';
import type { Request, Step } from '#session/dialogue/schema';
import type { Work } from '#session/work';

/** A quoted text, and the words of ours that stand before it. */
export interface Line {
  from: 'user' | 'data';
  label: string;
  text: string;
}

const STATUS_NOTE: Record<Request['status'], string> = {
  open: '',
  ended: '',
  interrupted: ' (no reply recorded)',
  handed_over: ' (left unfinished by the previous session)',
};

/** The lines of a step. The user's words never share a line with anybody else's. */
export function stepLines({ kind, data = '', said, file }: Omit<Step, 'at'>): Line[] {
  const other = (label: string, text = data): Line[] => [{ from: 'data', label, text }];
  const user = (label: string): Line[] => (said ? [{ from: 'user', label, text: said }] : []);
  const plan = `plan${file ? ` (${quoteName(file)})` : ''}`;
  const call = data && codeSpan(data);
  switch (kind) {
    case 'aside':
      return user('added mid-turn');
    case 'answer':
      return [...other('agent asked'), ...user('answered')];
    case 'refusal':
      return said
        ? [...other('agent tried', call), ...user('refused')]
        : other('the user refused this call', call);
    case 'stopped_at':
      return other('the user stopped the turn once asked to allow', call);
    case 'plan_approved':
      return [...other(`the user approved the agent's ${plan}`), ...user('said of the plan')];
    case 'plan_rejected':
      return [...other(`the user rejected the agent's ${plan}`), ...user('said of the plan')];
    case 'paste':
      return other('pasted by the user');
    case 'message':
      return other('agent, while working');
    case 'report':
      return other('subagent');
    case 'reply':
      return other('agent');
  }
}

export function turnName({ turn, status, stopped }: Request): string {
  return `turn ${turn}${stopped ? ' (interrupted by the user, so not finished)' : STATUS_NOTE[status]}`;
}

/** An exchange in order. The latest has no `name`, since it stands under a heading of its own. */
export function renderExchange({ asked, text, steps = [] }: Request, name = ''): string {
  const isLatest = name === '';
  const own = steps.flatMap(stepLines);
  if (text) own.unshift({ from: 'user', label: name, text });
  else if (own[0] && !isLatest) own[0].label = `${name}, ${own[0].label}`;
  const question: Line[] = asked ? [{ from: 'data', label: 'agent had said', text: asked }] : [];
  return [...question, ...own].map((line) => renderLine(line, isLatest)).join('\n');
}

function renderLine({ from, label, text }: Line, isLatest: boolean): string {
  const isVerbatim = isLatest && from === 'user';
  const shown = isVerbatim ? text : withShortGaps(from === 'user' ? text : withoutBlankLines(text));
  const line = [label, shown].filter(Boolean).join(': ');
  return from === 'user' ? quoteUser(line) : quoteData(line);
}

function withoutBlankLines(text: string): string {
  return text.replace(/\n(?:[ \t]*(?:---+)?\r?\n)+/g, '\n');
}

/** Nearly every earlier turn is an excerpt, and their gaps would take the room of a rule or two. */
export function withShortGaps(text: string): string {
  return text.replaceAll(
    GAP,
    (_, at: number) => `${at > 0 ? ' ' : ''}…${at + GAP.length < text.length ? ' ' : ''}`,
  );
}

/** The last reply stands alone only where no exchange holds it, as when prompts are not recorded. */
export function replyOutsideDialogue({ requests, turn_summary }: Work): string | null {
  const held = requests.flatMap(({ steps = [] }) => steps).findLast(({ kind }) => kind === 'reply')?.data;
  const isHeld = held?.split(GAP).some((piece) => piece && turn_summary?.includes(piece.slice(0, 200)));
  return isHeld ? null : turn_summary;
}
