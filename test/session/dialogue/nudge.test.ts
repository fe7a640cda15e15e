import { expect, test } from 'vitest';
import { isNudge } from '../../../src/session/dialogue/nudge.ts';

test.each([
  'continue',
  'OK, go on!',
  ' yes please\r\n',
  'go for it 👍',
  'sigue por favor',
  'Продолжай.',
  '好的继续吧',
  'はい、続けてください',
])('%j is a nudge', (prompt) => expect(isNudge(prompt)).toBe(true));

test.each([
  'no',
  "don't continue",
  'continue with the parser',
  'ok, use tabs',
  'scratch that',
  '不要继续',
  '2',
])('%j is a request', (prompt) => expect(isNudge(prompt)).toBe(false));
