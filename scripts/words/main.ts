import { writeFileSync } from 'node:fs';
import { trainWeights } from './train.ts';

writeFileSync(new URL('../../src/words/weights.bin', import.meta.url), trainWeights());
