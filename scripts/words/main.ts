import { writeFileSync } from 'node:fs';
import { trainWeights } from './train.ts';

const file = new URL('../../src/words/weights.json', import.meta.url);
writeFileSync(file, `${JSON.stringify(trainWeights(), null, 2)}\n`);
