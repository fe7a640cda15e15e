// Trains src/session/dialogue/weights.bin from the model-labelled examples beside this file. The same examples give the same weights.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { contextFeatures, mix, type Token, tokenize } from '../../src/session/dialogue/features.ts';
import {
  type Head,
  type Scores,
  SIGN_BIT,
  scaleFor,
  TABLE_SIZES,
  WEIGHT_STEP,
} from '../../src/session/dialogue/model.ts';
import { termsOf } from '../../src/session/dialogue/terms.ts';

interface Example {
  label: string;
  tokens: Token[];
  features: number[];
}

const FOLDER = path.join(import.meta.dirname, 'examples');
/** For each head: what each label teaches it (the sign is the answer, the size its weight). */
const TARGETS: Record<Head, Record<string, number>> = {
  rule: { rule: 1, reversal: 0.4, retraction: -0.3, other: -1.1 },
  reversal: { rule: -0.7, reversal: 3, retraction: 6, other: -0.9 },
};
const EVERYDAY_USES = 6;
const EVERYDAY_SHARE = 0.008;
const SEED = 1;
const EPOCHS = 16;
const LEARNING_RATE: Scores = { rule: 0.11, reversal: 0.18 };
const FIRST_SQUARE = 0.005;
/** Hiding features at random spreads the weight over many of them, as an unseen sentence has only a few. */
const DROPOUT_PERCENT = 40;

export function trainWeights(): Buffer {
  const languages = readdirSync(FOLDER).sort().map(readExamples);
  const examples = languages.flat();
  const everyday = [...new Set(languages.flatMap(everydayTerms))].sort();
  return Buffer.concat([
    train('rule', examples),
    train('reversal', examples),
    Buffer.from(everyday.join(' ')),
  ]);
}

function everydayTerms(examples: Example[]): string[] {
  const counts = new Map<string, number>();
  for (const { tokens } of examples)
    for (const term of termsOf(tokens).keys()) counts.set(term, (counts.get(term) ?? 0) + 1);
  const needed = Math.max(EVERYDAY_USES, EVERYDAY_SHARE * examples.length);
  return [...counts].filter(([, count]) => count >= needed).map(([term]) => term);
}

function readExamples(file: string): Example[] {
  let label = '';
  return readFileSync(path.join(FOLDER, file), 'utf8')
    .split(/\r?\n/)
    .flatMap((line) => {
      if (line.startsWith('# ')) label = line.slice(2).trim();
      if (!(label in TARGETS.rule)) throw new Error(`${file}: "${label}" is not a label.`);
      if (line.startsWith('# ') || !line.trim()) return [];
      return line.split(' | ').map((text) => exampleOf(label, text));
    });
}

function exampleOf(label: string, text: string): Example {
  const tokens = tokenize(text);
  return {
    label,
    tokens,
    features: [...contextFeatures(tokens), ...tokens.flatMap(({ features }) => features)],
  };
}

/** Logistic regression by AdaGrad, whose steps shrink with a feature's use, so that rare words are learned as well as common ones. */
function train(head: Head, examples: Example[]): Buffer {
  const weights = new Float64Array(TABLE_SIZES[head]);
  const squares = new Float64Array(weights.length).fill(FIRST_SQUARE);
  const mask = weights.length - 1;
  let draws = 0;
  const random = (): number => mix(mix(SEED, draws++), SEED);
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    const rate = LEARNING_RATE[head] * (1 - epoch / EPOCHS);
    const shuffled = examples.map((example) => ({ example, key: random() })).sort((a, b) => a.key - b.key);
    for (const { example } of shuffled) {
      const target = TARGETS[head][example.label];
      const shown = example.features.filter(() => random() % 100 >= DROPOUT_PERCENT);
      const scale = scaleFor(example.features.length) / (1 - DROPOUT_PERCENT / 100);
      const score =
        scale * shown.reduce((sum, feature) => sum + weights[feature & mask] * signOf(feature), 0);
      const gradient = (scale * target) / (1 + Math.exp(Math.sign(target) * score));
      for (const feature of shown) {
        squares[feature & mask] += gradient * gradient;
        weights[feature & mask] += (rate * gradient * signOf(feature)) / Math.sqrt(squares[feature & mask]);
      }
    }
  }
  const steps = Int8Array.from(weights, (weight) =>
    Math.max(-127, Math.min(127, Math.round(weight / WEIGHT_STEP))),
  );
  return Buffer.from(steps.buffer);
}

function signOf(feature: number): number {
  return feature & SIGN_BIT ? -1 : 1;
}
