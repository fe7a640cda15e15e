import { HarnError } from '#base/errors';
import { quoteName } from '#base/text/quote';
import type { DocumentName } from '#handover/documents/names';
import { ask } from '../ask.ts';

/** The only match, or the one that the user picks. Undefined for none, or with `orNew` for a new document. */
export async function chooseDocument<Document extends DocumentName>(
  matches: Document[],
  { orNew = false } = {},
): Promise<Document | undefined> {
  if (matches.length < 2) return matches[0];
  const list = [
    `${matches.length} handoff documents match:`,
    ...matches.map(({ name }, index) => `  ${index + 1}. ${quoteName(`${name}.md`)}`),
  ].join('\n');
  const range = `1-${matches.length}`;
  const answer = await ask(
    `${list}\n${orNew ? `Update which, or make a new one? [${range}/new]` : `Load which? [${range}]`}`,
  );
  if (answer === undefined) {
    const advice = orNew ? ', or add --new to make another. Nothing was saved' : '';
    throw new HarnError('ambiguous_handoff', `${list}\nGive one of these names${advice}.`);
  }
  if (orNew && /^n(?:ew)?$/i.test(answer)) return undefined;
  const chosen = matches[Number(answer) - 1];
  if (!chosen) throw new HarnError('not_confirmed', 'No document was chosen, and nothing was changed.');
  return chosen;
}
