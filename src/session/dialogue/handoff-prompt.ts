const CLOSING =
  'harn: end of the handoff. The user has handed this work to you: continue from where it stands.';
/** A briefing has more lines. A single one that goes on after the id is somebody talking about a checkpoint. */
const OPENING = /^harn: checkpoint ([0-9A-Z]{26})(?:$|\b.*[\r\n])/;

/** A briefing as the first prompt of the session that takes its checkpoint over. */
export function handoffPrompt(briefing: string): string {
  return `${briefing}\n\n${CLOSING}`;
}

export const HANDOFF_PROMPT_OVERHEAD = handoffPrompt('').length;

/** The checkpoint that a prompt hands over, with whatever the user typed after pasting it. */
export function readHandoffPrompt(prompt: string): { id: string; typed: string } | undefined {
  const id = OPENING.exec(prompt)?.[1];
  if (!id) return undefined;
  // A quoted copy of the closing never starts a line.
  const closing = prompt.indexOf(`\n${CLOSING}`);
  return { id, typed: closing < 0 ? '' : prompt.slice(closing + CLOSING.length + 1).trim() };
}
