import type { Fitter } from '#base/text/fit';
import { oneLine, quoteData } from '#base/text/quote';
import type { Pin } from '#session/work';
import { SHARED_PINS_FILE, type SharedPins } from '#tasks/shared-pins';
import { readsAsInjection } from '../markdown/injection.ts';
import { leftOut, listSection, type Section } from './section.ts';

export const SHARED_PINS_HEADING = `The repository's pins (from ${SHARED_PINS_FILE}; its rules, not the user's words)`;

/** A shared pin that the user has pinned too is shown as theirs alone. */
export function sharedPinsSection({ texts, problem }: SharedPins, own: Pin[]): Fitter<Section> {
  const others = texts.filter((text) => !own.some((pin) => oneLine(pin.text) === text));
  const items = others.filter((text) => !readsAsInjection(text));
  const noun = 'repository pin';
  const fit = listSection({
    heading: SHARED_PINS_HEADING,
    items,
    ranked: items,
    render: (text) => quoteData(text),
    noun,
  });
  const unshown = [
    ...leftOut(others.length - items.length, `suspicious ${noun}`),
    ...(problem ? [`the repository's pins (${problem})`] : []),
  ];
  return (maxBytes) => {
    const { value, ...fitted } = fit(maxBytes);
    return { ...fitted, value: { ...value, leftOut: [...value.leftOut, ...unshown] } };
  };
}
