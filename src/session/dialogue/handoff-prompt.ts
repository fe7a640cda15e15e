const CLOSING =
  'harn: end of the handoff. The user has handed this work to you: if any is unfinished, continue from where it stands.';
/** A briefing has more lines. A single one that goes on after the id is somebody talking about a checkpoint. */
const OPENING =
  /(?:^|(?<=<pasted_content[^<>]{0,200}>))[ \t]*harn: (?:checkpoint ([0-9A-Z]{26})(?:$(?![\s\S])|, .*[\r\n]|\b.*[\r\n])|(?:work state (?:saved|so far)|degraded recovery) .*[\r\n])/m;
/** The quotations, list items and counts that a briefing's sections consist of, each under a heading. */
const SECTION_LINE =
  /^\s*(?:[>|-](?: |$)|(?:Also uncommitted|Checkout|Left out|Task|Files [\w ]+)\b[^:]*: |harn: )/;

/** A briefing as the first prompt of the session that takes its checkpoint over. */
export function handoffPrompt(briefing: string): string {
  return `${briefing}\n\n${CLOSING}`;
}

export const HANDOFF_PROMPT_OVERHEAD = handoffPrompt('').length;

/** For a prompt that holds a briefing: the checkpoint that it hands over, if any, and what the user typed around it. */
export function readHandoffPrompt(prompt: string): { id: string | undefined; typed: string } | undefined {
  const opening = prompt.includes('harn: ') ? OPENING.exec(prompt) : null;
  // Further into a prompt, only the legend tells a briefing from a line of harn's that is being talked about.
  if (!opening || (opening.index > 0 && !prompt.includes('Lines after', opening.index))) return undefined;
  const rest = prompt.slice(opening.index + opening[0].length);
  const before = prompt.slice(0, opening.index);
  const around = [before.replace(/<pasted_content[^<>]*>\s*$/, ''), afterBriefing(rest)];
  return {
    id: opening[1],
    typed: around
      .map((part) => part.trim())
      .filter(Boolean)
      .join('\n'),
  };
}

function afterBriefing(rest: string): string {
  // A quoted copy of the closing never starts a line.
  const end =
    /<\/pasted_content\b[^<>]*>/.exec(rest) ?? /^[ \t]*harn: end of the .*?(?:stands|briefing)\./m.exec(rest);
  if (end) return rest.slice(end.index + end[0].length);
  const lines = rest.split(/\r?\n/);
  const isHeading = (at: number): boolean =>
    !lines[at - 1]?.trim() && !/[.:?!]\s*$/.test(lines[at] ?? '') && SECTION_LINE.test(lines[at + 1] ?? '');
  // No section opens with a list item, so one that follows a blank line is the user's.
  const isInSection = (line: string, at: number): boolean =>
    SECTION_LINE.test(line) && (!line.startsWith('- ') || Boolean(lines[at - 1]?.trim()));
  const first = lines.findIndex((line, at) => line.trim() && !isInSection(line, at) && !isHeading(at));
  return first < 0 ? '' : lines.slice(first).join('\n');
}
