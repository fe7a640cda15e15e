import { writeFileSync } from 'node:fs';
import { trainWeights } from './train.ts';

writeFileSync(new URL('../../src/session/dialogue/weights.bin', import.meta.url), trainWeights());
