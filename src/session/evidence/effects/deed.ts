import { clip } from '#base/text/clip';
import { codeSpan } from '#base/text/quote';
import { isAssignment } from '../programs.ts';
import type { Effect } from '../schema.ts';
import type { Step } from '../step.ts';

/** What a step does if it succeeds. With an empty `did`, it only takes an earlier effect back. */
export interface Deed extends Omit<Effect, 'outcome' | 'times'> {
  /** What the output shows. `idle`: it succeeded, and there was nothing to do. */
  shown?: 'passed' | 'failed' | 'idle';
  /** It concerns only the repository that it ran in. */
  isLocal?: boolean;
}

export interface Act {
  program: string;
  args: string[];
  step: Step;
  /** The whole line's output, redacted. It is read only for a command that has an effect. */
  output(): string;
}

export const HARM = { none: 0, little: 1, some: 2, much: 3 } as const;
const MAX_COMMAND_BYTES = 120;

/** A command in short, with each long text cut and no here-document. */
export function inShort({ step }: Act): string {
  const word = (arg: string): string => {
    const text = clip(firstLine(arg), 60);
    return /\s|^$/.test(text) ? `"${text}"` : text;
  };
  const input = step.reads ? ['<', step.reads] : [];
  const start = step.words.findIndex((each) => !isAssignment(each));
  return codeSpan(
    clip([...step.words.slice(start, start + 30), ...input].map(word).join(' '), MAX_COMMAND_BYTES),
  );
}

/** The first line of a text, which may be written `$(cat <<EOF … EOF)`. */
export function firstLine(text: string): string {
  const lines = text.trim().split('\n', 4);
  return (
    (/^\$\(\s*cat\b.*<</.test(lines[0] ?? '') ? lines.slice(1) : lines).find((line) => line.trim())?.trim() ??
    ''
  );
}

/** A deed that its command describes best. */
export function ran(act: Act, kind: string, harm: number, more: Partial<Deed> = {}): Deed {
  const what = inShort(act);
  return { key: `${kind} ${what}`, did: 'ran', what, harm, ...more };
}

/** What the output shows, by a sign of success and one of failure. The latter wins. */
export function shownBy(output: string, passed: RegExp | undefined, failed: RegExp): Deed['shown'] {
  return failed.test(output) ? 'failed' : passed?.test(output) ? 'passed' : undefined;
}
