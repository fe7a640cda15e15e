import { HarnError } from '#base/errors';
import type { Project } from '#base/project/project';
import { briefingBytes } from '#base/settings/settings';
import { newId } from '#base/store/ids';
import { byteLength } from '#base/text/clip';
import { now } from '#base/text/format';
import { quoteUser } from '#base/text/quote';
import { isSessionTracked } from '#checkout/tracked';
import type { Instance } from '#session/instance';
import { stamped } from '#session/journal/append';
import { openJournal } from '#session/journal/journal';
import type { Pin } from '#session/work';
import { appendEvent, ownLedger, trustedLedger } from './ledger/ledger.ts';

/** Each scope may fill this much of a briefing, which is how every pin can be in every one. */
const SHARE_OF_BRIEFING = 0.25;

/** The project's pins, then the session's. Files that Git tracks give none. */
export async function listPins(project: Project, instance: Instance): Promise<Pin[]> {
  const [ledger, isPlanted] = await Promise.all([
    trustedLedger(project),
    isSessionTracked(project, instance.sessionId),
  ]);
  return [...ledger.pins, ...(isPlanted ? [] : openJournal(project.store, instance.sessionId).state.pins)];
}

export async function listProjectPins(project: Project): Promise<Pin[]> {
  return (await trustedLedger(project)).pins;
}

export function renderPin({ text }: Pick<Pin, 'text'>): string {
  return quoteUser(`pinned: ${text}`);
}

/** Pinning the same text again changes nothing. For a session's pin, open the session first. */
export async function addPin(
  project: Project,
  instance: Instance,
  given: string,
  scope: Pin['scope'],
): Promise<Pin> {
  const text = project.privacy.redact(given).trim();
  if (text === '')
    throw new HarnError(
      'empty_pin',
      'The pin is empty. Give the text to keep: harn pin "Never edit vendor/".',
    );
  if (scope === 'project') await ownLedger(project);
  const others = (await listPins(project, instance)).filter((pin) => pin.scope === scope);
  const same = others.find((pin) => pin.text === text);
  if (same) return same;

  const pin: Pin = { id: newId(), at: now(), text, scope };
  const limit = Math.floor(briefingBytes(project.settings) * SHARE_OF_BRIEFING);
  const bytes = byteLength([...others, pin].map(renderPin).join('\n'));
  if (bytes > limit) {
    throw new HarnError(
      'pins_too_large',
      `The ${scope}'s pins would take ${bytes} bytes, and ${limit} are kept for them in a briefing. Shorten this one, or unpin another.`,
    );
  }
  if (scope === 'project') appendEvent(project.store, { type: 'pin.added', at: pin.at, id: pin.id, text });
  else
    openJournal(project.store, instance.sessionId).append(
      stamped(instance, { type: 'pin', id: pin.id, text }),
    );
  return pin;
}

export function removePin(project: Project, instance: Instance, pin: Pin): void {
  if (pin.scope === 'project') appendEvent(project.store, { type: 'pin.removed', at: now(), id: pin.id });
  else
    openJournal(project.store, instance.sessionId).append(stamped(instance, { type: 'unpin', id: pin.id }));
}
