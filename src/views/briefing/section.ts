import { byteLength } from '#base/text/clip';
import { type Fitter, fitItems } from '#base/text/fit';
import { count } from '#base/text/format';

/** A block of the briefing, with what it could not show, such as "3 edited files". */
export interface Section {
  text: string;
  leftOut: string[];
}

/** The blank line before each section. */
export const SECTION_GAP_BYTES = 2;

interface ListLayout<T> {
  heading: string;
  items: readonly T[];
  /** Best first; by default the newest. */
  ranked?: readonly T[];
  render(item: T): string;
  /** Before the first item and between the others. By default each item has its own line. */
  separators?: [string, string];
  /** Singular, for counting what is left out. */
  noun: string;
  /** How many of them an item stands for; by default one. */
  size?(item: T): number;
  /** How many more were dropped before the briefing. */
  alreadyOmitted?: number;
}

export function listSection<T>(layout: ListLayout<T>): Fitter<Section> {
  const { heading, items, ranked, render, noun, separators: [first, between] = ['\n', '\n'] } = layout;
  const overhead = SECTION_GAP_BYTES + byteLength(heading + first);
  const fit = fitItems(items, (item) => byteLength(render(item) + between), ranked);
  return (maxBytes) => {
    const { value: kept, bytes, whole } = fit(maxBytes - overhead);
    const total = (some: readonly T[]): number =>
      some.reduce((sum, item) => sum + (layout.size?.(item) ?? 1), 0);
    const missing = total(items) - total(kept) + (layout.alreadyOmitted ?? 0);
    const text = kept.length > 0 ? heading + first + kept.map(render).join(between) : '';
    return { value: { text, leftOut: leftOut(missing, noun) }, bytes: text ? overhead + bytes : 0, whole };
  };
}

/** One long entry must not cost all the others their place, so where not all fit, each gets a quarter of the room. */
export function wholeOrShortened(
  minEntryBytes: number,
  list: (maxEntryBytes: number) => Fitter<Section>,
): Fitter<Section> {
  const uncut = list(Number.POSITIVE_INFINITY);
  return (maxBytes) => {
    const all = uncut(maxBytes);
    return all.whole ? all : { ...list(Math.max(minEntryBytes, maxBytes >> 2))(maxBytes), whole: false };
  };
}

export function leftOut(amount: number, noun: string): string[] {
  return amount > 0 ? [count(amount, noun)] : [];
}

export function sectionBytes(text: string): number {
  return text ? SECTION_GAP_BYTES + byteLength(text) : 0;
}
