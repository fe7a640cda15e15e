import { readFileSync } from 'node:fs';
import path from 'node:path';
import { contextFeatures, type Token } from './features.ts';

/** `rule`: the sentence tells the agent how to work. `reversal`: it takes back something said before. */
export type Head = 'rule' | 'reversal';
export type Scores = Record<Head, number>;

export const WEIGHT_STEP = 1 / 16;
/** Powers of two. */
export const TABLE_SIZES: Scores = { rule: 65_536, reversal: 32_768 };
/** Features that share a weight get unrelated signs, so that they cancel on average. */
export const SIGN_BIT = 0x20000000;

interface Model extends Record<Head, Int8Array> {
  everyday: Set<string>;
}

let model: Model | undefined;

/** The log-odds for some tokens. There is no bias, so a language that the model never saw scores near 0. */
export function logOdds(tokens: Token[]): Scores {
  const context = contextFeatures(tokens);
  let { rule, reversal } = weigh(context);
  let count = context.length;
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at] as Token;
    token.weights ??= weigh(token.features);
    rule += token.weights.rule;
    reversal += token.weights.reversal;
    count += token.features.length;
  }
  const scale = WEIGHT_STEP * scaleFor(count);
  return { rule: rule * scale, reversal: reversal * scale };
}

/** Whether many of the examples in some language use this term. */
export function isEveryday(term: string): boolean {
  model ??= load();
  return model.everyday.has(term);
}

export function scaleFor(featureCount: number): number {
  return 1 / Math.sqrt(featureCount + 5);
}

function weigh(features: number[]): Scores {
  model ??= load();
  const { rule: rules, reversal: reversals } = model;
  const ruleMask = rules.length - 1;
  const reversalMask = reversals.length - 1;
  let rule = 0;
  let reversal = 0;
  for (let at = 0; at < features.length; at++) {
    const feature = features[at] as number;
    const sign = feature & SIGN_BIT ? -1 : 1;
    rule += sign * (rules[feature & ruleMask] as number);
    reversal += sign * (reversals[feature & reversalMask] as number);
  }
  return { rule, reversal };
}

/** The file holds the two tables, a byte a weight, and then the everyday terms. The build puts it beside the bundles. */
function load(): Model {
  const file = readFileSync(path.join(import.meta.dirname, 'weights.bin'));
  const { rule, reversal } = TABLE_SIZES;
  return {
    rule: new Int8Array(file.buffer, file.byteOffset, rule),
    reversal: new Int8Array(file.buffer, file.byteOffset + rule, reversal),
    everyday: new Set(file.toString('utf8', rule + reversal).split(' ')),
  };
}
