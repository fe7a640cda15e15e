import { errorMessage } from '#base/errors';
import { STORE_NAME } from '#base/store/store';
import { quoteName } from '#base/text/quote';

export interface Check {
  id: string;
  /** Only a `problem` fails the run. `pending` is a step that a correct install has still to take. */
  status: 'ok' | 'pending' | 'warning' | 'problem';
  message: string;
  /** Present whenever the status is not `ok`. */
  remedy?: string;
  /** What `--fix` does about it. Gives a sentence that says what was done. */
  repair?: (() => string | Promise<string>) | undefined;
}

export const RUN_FIX = 'Run `harn doctor --fix`.';
const MAX_NAMED = 3;

export function ok(id: string, message: string): Check {
  return { id, status: 'ok', message };
}

export function warning(id: string, message: string, remedy: string, repair?: Check['repair']): Check {
  return { id, status: 'warning', message, remedy, repair };
}

export function problem(id: string, message: string, remedy: string, repair?: Check['repair']): Check {
  return { id, status: 'problem', message, remedy, repair };
}

/** A check that cannot be made is a finding too, and does not stop the others. */
export async function guarded(id: string, run: () => Check[] | Promise<Check[]>): Promise<Check[]> {
  try {
    return await run();
  } catch (error) {
    return [
      problem(
        id,
        `Could not be checked: ${errorMessage(error)}`,
        'Remove that cause and run `harn doctor` again.',
      ),
    ];
  }
}

export function someOf(names: string[]): string {
  const shown = names.slice(0, MAX_NAMED).map(quoteName).join(', ');
  return names.length > MAX_NAMED ? `${shown} and ${names.length - MAX_NAMED} more` : shown;
}

export function storePaths(names: string[]): string {
  return someOf(names.map((name) => (name === '.' ? STORE_NAME : `${STORE_NAME}/${name}`)));
}
