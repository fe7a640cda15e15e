import fs from 'node:fs';
import path from 'node:path';
import { PACKAGE_ROOT, succeeded } from './scratch.ts';

const JJ = [path.join(PACKAGE_ROOT, '.tools/jujutsu/bin'), ...process.env.PATH.split(path.delimiter)]
  .map((folder) => path.join(folder, 'jj'))
  .find((file) => fs.existsSync(file));

/** Skips the test, with the reason, where there is no jj. */
export function requireJujutsu({ skip }) {
  if (JJ) return;
  const reason = 'jj is neither in .tools/ nor on PATH. `.ci/run` installs it.';
  console.warn(`Skipped: ${reason}`);
  skip(reason);
}

/** Puts jj beside Git in a scratch repository, and gives a function that runs it there. */
export function colocate(box) {
  fs.symlinkSync(JJ, path.join(box.bin, 'jj'));
  const env = { JJ_USER: 'Test', JJ_EMAIL: 'test@example.invalid' };
  const jj = (...args) => succeeded(box.run(JJ, args, { env }));
  jj('git', 'init', '--colocate');
  return jj;
}
