import { GAP } from '#base/text/clip';
import type { Request } from '../work.ts';
import type { Sentence } from './analyse.ts';

/** More than this between two sentences is a flood of blank lines, and becomes a gap. */
const MAX_SEPARATOR = 80;

/** The sentences kept from one request, with a running estimate of what they cost. */
export class Excerpt {
  bytes = 0;
  private readonly kept = new Set<number>();
  private gapPrice: number | undefined;

  constructor(
    readonly request: Request,
    readonly sentences: Sentence[],
    private readonly cost: (request: Request) => number,
  ) {}

  has(sentence: Sentence): boolean {
    return this.kept.has(this.placeOf(sentence));
  }

  /** Keeps a sentence, or leaves it out again. Gives the change in cost. */
  toggle(sentence: Sentence): number {
    const place = this.placeOf(sentence);
    const wasKept = this.kept.delete(place);
    const change = wasKept ? -this.priceOfAdding(sentence, place) : this.priceOfAdding(sentence, place);
    if (!wasKept) this.kept.add(place);
    this.bytes += change;
    return change;
  }

  /** The request with a gap for each run of sentences that is left out; undefined if they all are. */
  quote(): Request | undefined {
    if (this.kept.size === 0) return undefined;
    let text = '';
    for (let place = 0; place <= this.sentences.length; place++) {
      const follows = this.isShown(place - 1);
      if (this.isShown(place))
        text += (follows ? this.separator(place) : '') + (this.sentences[place]?.text ?? '');
      else if (follows) text += GAP;
    }
    return { ...this.request, text: text.toWellFormed() };
  }

  /** Priced piece by piece: pricing the whole text for each sentence would take quadratic time. */
  private priceOfAdding({ text }: Sentence, place: number): number {
    const price = (piece: string): number => this.cost({ ...this.request, text: piece });
    const before = this.isShown(place - 1) ? this.separator(place) : GAP;
    const after = this.isShown(place + 1) ? this.separator(place + 1) : GAP;
    // Unless it is the first to be kept, it stands in the place of a gap.
    if (this.kept.size === 0) return price(before + text + after);
    this.gapPrice ??= price(GAP);
    return price(before + text + after) - this.gapPrice;
  }

  /** The two ends of the request count as shown, so that no gap is put beyond them. */
  private isShown(place: number): boolean {
    return place < 0 || place === this.sentences.length || this.kept.has(place);
  }

  private separator(before: number): string {
    const text = this.request.text.slice(this.sentences[before - 1]?.end, this.sentences[before]?.start);
    return text.length > MAX_SEPARATOR ? GAP : text;
  }

  private placeOf({ index }: Sentence): number {
    return index - (this.sentences[0]?.index ?? 0);
  }
}
