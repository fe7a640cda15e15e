import { Plan } from '#base/edits/plan';
import { HarnError } from '#base/errors';
import type { Project } from '#base/project/project';
import { briefingBytes } from '#base/settings/settings';
import { byteLength } from '#base/text/clip';
import { quoteData, quoteInline } from '#base/text/quote';
import { applyAsOwn } from '#checkout/own-writes';
import {
  lineForPin,
  pinInLine,
  readSharedPins,
  SHARED_PINS_FILE,
  SHARED_PINS_SHARE,
  sharedPinsPath,
} from '#tasks/shared-pins';
import { sectionBytes } from '#views/briefing/section';
import { SHARED_PINS_HEADING } from '#views/briefing/shared-pins-section';
import { committable } from '#views/markdown/committed-text';
import { readsAsInjection } from '#views/markdown/injection';

const HEADER = '# Rules that harn gives every agent in this repository after compaction, one to a line.';

/** Adds those that the file lacks, and gives each as it stands there. Nothing else in the file changes. */
export function sharePins(project: Project, given: string[]): string[] {
  const texts = given.map((text) => committable(project, text));
  if (texts.includes('')) throw new HarnError('empty_pin', 'The pin is empty. Give the text to share.');
  const order = texts.find(readsAsInjection);
  if (order)
    throw new HarnError(
      'suspicious_pin',
      `${quoteInline(order)} reads as an injected instruction, so no briefing would show it. Reword it; nothing was shared.`,
    );
  const present = presentPins(project);
  const added = [...new Set(texts)].filter((text) => !present.includes(text));
  if (added.length === 0) return texts;
  const limit = Math.floor(briefingBytes(project.settings) * SHARED_PINS_SHARE);
  const bytes =
    sectionBytes(SHARED_PINS_HEADING) + byteLength(quoteData([...present, ...added].join('\n'))) + 2;
  if (bytes > limit) {
    throw new HarnError(
      'pins_too_large',
      `The repository's pins would take ${bytes} bytes, and ${limit} are kept for them in a briefing. Shorten this one, or unpin another.`,
    );
  }
  editFile(project, (text = `${HEADER}\n`) => {
    const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
    const gap = text === '' || text.endsWith('\n') ? '' : lineEnd;
    return text + gap + added.map((pin) => lineForPin(pin) + lineEnd).join('');
  });
  return texts;
}

export function unsharePin(project: Project, pin: string): void {
  editFile(project, (text) =>
    text?.replace(/[^\r\n]+(?:\r\n?|\n|$)/g, (line) => (pinInLine(project, line) === pin ? '' : line)),
  );
}

/** Refuses a file that cannot be read, and so also a link that would send the write elsewhere. */
function presentPins(project: Project): string[] {
  const { texts, problem } = readSharedPins(project);
  if (problem) throw new HarnError('bad_pins_file', `${problem}. Fix or remove it; nothing was shared.`);
  return texts;
}

function editFile(project: Project, edit: (text: string | undefined) => string | undefined): void {
  const plan = new Plan();
  plan.edit(sharedPinsPath(project), `edit ${SHARED_PINS_FILE}`, edit);
  applyAsOwn(project, plan);
}
