import weights from './weights.json' with { type: 'json' };

/** `rule`: the sentence tells the agent how to work. `reversal`: it takes back something said before. */
export type Head = 'rule' | 'reversal';

export const WEIGHT_STEP = 1 / 16;
/** Features that share a weight get unrelated signs, so that they cancel on average. */
export const SIGN_BIT = 0x20000000;
const decoded: Partial<Record<Head, Int8Array>> = {};

/** The log-odds for a sentence's features. There is no bias, so a language that the model never saw scores near 0. */
export function logOdds(head: Head, features: number[]): number {
  decoded[head] ??= new Int8Array(Buffer.from(weights[head], 'base64'));
  const table = decoded[head];
  let sum = 0;
  for (let at = 0; at < features.length; at++) {
    const feature = features[at] as number;
    const weight = table[feature % table.length] as number;
    sum += feature & SIGN_BIT ? -weight : weight;
  }
  return sum * WEIGHT_STEP * scaleFor(features);
}

export function scaleFor(features: number[]): number {
  return 1 / Math.sqrt(features.length + 40);
}
