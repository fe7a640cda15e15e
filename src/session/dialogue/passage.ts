import { GAP } from '#base/text/clip';
import { looksPasted, type Span, splitSentences } from './sentences.ts';

/** More than this between two sentences is a flood of blank lines, and becomes a gap. */
const MAX_SEPARATOR = 80;

/** One text, of which some sentences are kept. It is split only when something asks for them. */
export class Passage {
  /** Places in `spans`. */
  readonly kept = new Set<number>();
  private readonly pasted: boolean[] = [];
  private split: Span[] | undefined;

  constructor(
    readonly text: string,
    readonly maxSentenceBytes: number,
  ) {}

  get spans(): Span[] {
    this.split ??= splitSentences(this.text, this.maxSentenceBytes);
    return this.split;
  }

  sentence(place: number): string {
    const span = this.spans[place];
    return span ? this.text.slice(span.start, span.end) : '';
  }

  isPasted(place: number): boolean {
    this.pasted[place] ??= this.spans[place]?.isCode || looksPasted(this.sentence(place));
    return this.pasted[place];
  }

  /** What keeping one more sentence adds. Pricing the whole excerpt for each would take quadratic time. */
  priceOf(place: number, price: (text: string) => number): number {
    const before = this.isShown(place - 1) ? this.separator(place) : GAP;
    const after = this.isShown(place + 1) ? this.separator(place + 1) : GAP;
    // Unless it is the first to be kept, it stands in the place of a gap.
    return price(before + this.sentence(place) + after) - (this.kept.size === 0 ? 0 : price(GAP));
  }

  /** The text with a gap for each run of sentences that is left out; empty if they all are. */
  quote(): string {
    if (this.kept.size === 0) return '';
    let text = '';
    for (let place = 0; place <= this.spans.length; place++) {
      const follows = this.isShown(place - 1);
      if (this.isShown(place)) text += (follows ? this.separator(place) : '') + this.sentence(place);
      else if (follows) text += GAP;
    }
    return text.toWellFormed();
  }

  /** The two ends of the text count as shown, so that no gap is put beyond them. */
  private isShown(place: number): boolean {
    return place < 0 || place === this.spans.length || this.kept.has(place);
  }

  private separator(before: number): string {
    const text = this.text.slice(this.spans[before - 1]?.end, this.spans[before]?.start);
    return text.length > MAX_SEPARATOR ? GAP : text;
  }
}
