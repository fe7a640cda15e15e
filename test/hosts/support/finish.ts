import { onTestFinished } from 'vitest';

const atExit = [];
process.once('exit', () => {
  for (const cleanUp of atExit.reverse()) cleanUp();
});

/** The benchmark uses the real hosts too, outside any test. */
export function whenFinished(cleanUp) {
  if (process.env.VITEST) onTestFinished(cleanUp);
  else atExit.push(cleanUp);
}
