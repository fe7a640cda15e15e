import { wrap } from '#base/text/layout';
import type { Choice } from '#recovery/work/choose';
import { describeChoice } from '#views/describe-work';
import type { JsonOption } from './options.ts';
import { print, printToStderr } from './output.ts';

/**
 * Says which work harn chose. With `isData`, or `--json`, stdout is for a program or a prompt, so it goes to stderr.
 */
export function sayChosen(
  { work }: Pick<Choice, 'work'>,
  { json }: JsonOption,
  { isData = false } = {},
): void {
  const line = describeChoice(work);
  // The indent keeps a title from starting a line, where it could pass for harn's own words.
  if (line) (json || isData ? printToStderr : print)(wrap(line, '  ').trimStart());
}
