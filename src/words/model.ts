import weights from './weights.json' with { type: 'json' };

/** `rule`: the sentence tells the agent how to work. `reversal`: it takes back something said before. */
export type Head = 'rule' | 'reversal';

export const WEIGHT_STEP = 1 / 16;
const decoded: Partial<Record<Head, Int8Array>> = {};

/** The log-odds for a sentence's features. There is no bias, so a language that the model never saw scores near 0. */
export function logOdds(head: Head, features: number[]): number {
  decoded[head] ??= new Int8Array(Buffer.from(weights[head], 'base64'));
  const table = decoded[head];
  let sum = 0;
  for (const feature of features) sum += (table[feature % table.length] ?? 0) * signOf(feature);
  return sum * WEIGHT_STEP * scaleFor(features);
}

/** Features that share a weight get unrelated signs, so that they cancel on average. */
export function signOf(feature: number): number {
  return feature & 0x20000000 ? -1 : 1;
}

export function scaleFor(features: number[]): number {
  return 1 / Math.sqrt(features.length + 30);
}
