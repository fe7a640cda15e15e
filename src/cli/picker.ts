import { autocomplete, isCancel, selectKey } from '@clack/prompts';

export interface Row {
  label: string;
  hint: string;
}

export interface Picked {
  index: number;
  /** The position of the host to continue in; undefined to print the briefing. */
  host: number | undefined;
}

const VISIBLE_ROWS = 10;
const PRINT_KEY = 'p';

/** Lets a person search the rows, and say with one key what to do with one. Undefined if they cancel. */
export async function pickRow(
  rows: Row[],
  hosts: string[],
  matches: (index: number, words: string) => boolean,
): Promise<Picked | undefined> {
  const index = await autocomplete({
    message: 'Which work? Type to search.',
    options: rows.map((row, value) => ({ ...row, value })),
    filter: (words, { value }) => matches(value, words),
    maxItems: VISIBLE_ROWS,
    validate: (value) => (value === undefined ? 'No work matches. Type other words.' : undefined),
  });
  if (isCancel(index)) return undefined;
  if (hosts.length === 0) return { index, host: undefined };
  const key = await selectKey({
    message: 'Continue where?',
    options: [
      ...hosts.map((label, position) => ({ value: String(position + 1), label })),
      { value: PRINT_KEY, label: 'Only print the briefing' },
    ],
  });
  if (isCancel(key)) return undefined;
  return { index, host: key === undefined || key === PRINT_KEY ? undefined : Number(key) - 1 };
}
