import { MAX_SENTENCE_BYTES } from './gist.ts';
import { Passage } from './passage.ts';
import type { Request, Step } from './schema.ts';

/** One text of an exchange. `step` is absent for the prompt and for what it answers. */
export class Part extends Passage {
  constructor(
    readonly excerpt: Excerpt,
    readonly field: 'text' | 'asked' | 'said' | 'data',
    readonly step: Step | undefined,
    text: string,
    maxSentenceBytes: number,
  ) {
    super(text, maxSentenceBytes);
  }

  get isTyped(): boolean {
    return this.field === 'text' || this.field === 'said';
  }
}

/** One sentence of an exchange. */
export type Pick = [part: Part, place: number];

/** The agent's sentences are cut shorter than the user's, since only a rule has to be whole. */
const MAX_DATA_SENTENCE_BYTES = 280;

/** The sentences kept from one exchange, with a running estimate of what they cost. */
export class Excerpt {
  bytes = 0;
  readonly parts: Part[];
  private readonly bare: Request;
  private bareBytes: number | undefined;
  private size = 0;

  constructor(
    readonly request: Request,
    private readonly cost: (request: Request) => number,
    maxSentenceBytes = MAX_SENTENCE_BYTES,
  ) {
    const { asked, steps = [], ...rest } = request;
    const part = (field: Part['field'], text: string | undefined, step?: Step): Part[] => {
      const limit = field === 'data' ? Math.min(MAX_DATA_SENTENCE_BYTES, maxSentenceBytes) : maxSentenceBytes;
      return text ? [new Part(this, field, step, text, limit)] : [];
    };
    this.bare = { ...rest, text: '.' };
    this.parts = [
      ...part('asked', asked),
      ...part('text', request.text),
      ...steps.flatMap((step) => [...part('data', step.data, step), ...part('said', step.said, step)]),
    ];
  }

  get isShown(): boolean {
    return this.size > 0;
  }

  /** Keeps a sentence, or leaves it out again. Gives the change in cost. */
  toggle([part, place]: Pick): number {
    const wasKept = part.kept.delete(place);
    if (wasKept) this.size--;
    const price = this.priceOfAdding(part, place);
    if (!wasKept) {
      part.kept.add(place);
      this.size++;
    }
    this.bytes += wasKept ? -price : price;
    return wasKept ? -price : price;
  }

  /** The exchange with a gap for each run of sentences that is left out; undefined if they all are. */
  quote(): Request | undefined {
    if (!this.isShown) return undefined;
    const textOf = (field: Part['field'], step?: Step): string | undefined =>
      this.parts.find((part) => part.field === field && part.step === step)?.quote() || undefined;
    const asked = textOf('asked');
    const steps = (this.request.steps ?? []).flatMap((step): Step[] => {
      const { data: _data, said: _said, ...rest } = step;
      const [data, said] = [textOf('data', step), textOf('said', step)];
      return data || said || isWordless(step)
        ? [{ ...rest, ...(data && { data }), ...(said && { said }) }]
        : [];
    });
    return {
      ...this.bare,
      text: textOf('text') ?? '',
      ...(asked && { asked }),
      ...(steps.length > 0 && { steps }),
    };
  }

  private priceOfAdding(part: Part, place: number): number {
    const { bare, cost } = this;
    this.bareBytes ??= cost(bare);
    const { bareBytes } = this;
    const above = (changes: Partial<Request>): number => cost({ ...bare, ...changes }) - bareBytes;
    let price = part.priceOf(place, (text) => above({ text }) + 1);
    if (this.size === 0) {
      const wordless = this.request.steps?.filter(isWordless) ?? [];
      price += bareBytes + (wordless.length > 0 ? above({ steps: wordless }) : 0);
    }
    if (part.kept.size > 0 || part.field === 'text') return price;
    const { step, field } = part;
    return (
      price +
      above(step ? { steps: [{ ...step, data: undefined, said: undefined, [field]: '.' }] } : { asked: '.' })
    );
  }
}

/** Such as the approval of a plan whose text the host does not give. */
function isWordless({ data, said }: Step): boolean {
  return !data && !said;
}
