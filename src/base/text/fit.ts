/**
 * The one priority order, for capsules and briefings. Each step lets a part grow to that share of the budget,
 * as far as there is room. The first round gives every part a floor, so that no flood of one starves another.
 * The second ends with the dialogue, since forgetting a rule or a decision does more harm than a shorter list.
 */
const PRIORITY = [
  ['pins', 0.6],
  ['words', 0.35],
  ['checks', 0.1],
  ['summary', 0.2],
  ['shared_pins', 0.1],
  ['drift', 0.08],
  ['reports', 0.08],
  ['task', 0.08],
  ['checklist', 0.07],
  ['touched_files', 0.07],
  ['reply', 0.05],
  ['effects', 0.05],
  ['mcp_calls', 0.04],
  ['changed_files', 0.04],

  ['shared_pins', 0.25],
  ['reports', 0.15],
  ['task', 0.12],
  ['checks', 0.15],
  ['checklist', 0.1],
  ['effects', 0.1],
  ['drift', 0.15],
  ['words', 0.5],
  ['summary', 0.32],
  ['read_files', 0.03],
  ['words', 0.65],

  ['reports', 0.25],
  ['task', 0.2],
  ['checks', 0.2],
  ['checklist', 0.2],
  ['mcp_calls', 0.1],
  ['words', 0.8],
  ['touched_files', 0.2],

  ['pins', 1],
  ['reports', 1],
  ['task', 1],
  ['checks', 1],
  ['checklist', 1],
  ['touched_files', 1],
  ['reply', 0.15],
  ['effects', 1],
  ['mcp_calls', 1],
  ['words', 1],
  ['drift', 1],
  ['changed_files', 1],
  ['reply', 1],
  ['other_commands', 1],
  ['summary', 1],
  ['read_files', 1],
] as const;

export type Part = (typeof PRIORITY)[number][0];

interface Fitted<T> {
  /** Read only from a part's last fit, so it may be a getter that does the work then. */
  value: T;
  bytes: number;
  /** Nothing was left out, so more room would change nothing. */
  whole: boolean;
}

/** Gives the best of a part in at most `maxBytes`. */
export type Fitter<T> = (maxBytes: number) => Fitted<T>;

type Fitters = Partial<Record<Part, Fitter<unknown>>>;

export function fitParts<Values extends Partial<Record<Part, unknown>>>(
  budget: number,
  fitters: { [P in keyof Values]: Fitter<Values[P]> },
): Values {
  const room = Math.max(0, budget);
  const fitted = fitWhole(room, fitters) ?? fitInRounds(room, fitters);
  return Object.fromEntries([...fitted].map(([part, { value }]) => [part, value])) as Values;
}

/** Where everything fits, no part should pay for cutting itself down to a first round's share. */
function fitWhole(budget: number, fitters: Fitters): Map<Part, Fitted<unknown>> | undefined {
  const fitted = new Map<Part, Fitted<unknown>>();
  let room = budget;
  for (const part of new Set(PRIORITY.map(([part]) => part))) {
    const result = fitters[part]?.(room);
    if (!result) continue;
    if (!result.whole) return undefined;
    fitted.set(part, result);
    room -= result.bytes;
  }
  return fitted;
}

function fitInRounds(budget: number, fitters: Fitters): Map<Part, Fitted<unknown>> {
  const fitted = new Map<Part, Fitted<unknown>>();
  let room = budget;
  for (const [part, share] of PRIORITY) {
    const fitter = fitters[part];
    const earlier = fitted.get(part);
    if (!fitter || earlier?.whole) continue;
    const held = earlier?.bytes ?? 0;
    const allowance = Math.max(0, Math.min(Math.floor(share * budget), held + room));
    if (earlier && allowance <= held) continue;
    const result = fitter(allowance);
    fitted.set(part, result);
    room += held - result.bytes;
  }
  return fitted;
}

/** Keeps the items that fit, trying them in `ranked` order (newest first by default) and returning them in their own. */
export function fitItems<T>(
  items: readonly T[],
  cost: (item: T) => number,
  ranked: readonly T[] = items.toReversed(),
): Fitter<T[]> {
  const costs = ranked.map(cost);
  return (maxBytes) => {
    const kept = new Set<T>();
    let bytes = 0;
    for (const [index, item] of ranked.entries()) {
      const itemBytes = costs[index] ?? 0;
      if (bytes + itemBytes > maxBytes) continue;
      bytes += itemBytes;
      kept.add(item);
    }
    const value = items.filter((item) => kept.has(item));
    return { value, bytes, whole: value.length === items.length };
  };
}

/** Newest first, but those that are `urgent` before the rest. */
export function urgentFirst<T>(items: readonly T[], urgent: (item: T) => boolean): T[] {
  const newestFirst = items.toReversed();
  return [...newestFirst.filter(urgent), ...newestFirst.filter((item) => !urgent(item))];
}
