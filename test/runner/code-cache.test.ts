import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { PACKAGE_ROOT, scratch } from '../support/index.ts';
import { succeeded } from '../support/scratch.ts';

function installed() {
  const box = scratch({ git: false });
  const filter = (from) => !from.endsWith('cache');
  fs.cpSync(path.join(PACKAGE_ROOT, 'dist'), box.path('dist'), { recursive: true, filter });
  const run = (env) => succeeded(box.run(process.execPath, ['dist/harn.cjs', '--version'], { env }));
  return { box, run };
}

test('a cache that V8 rejects is written again, and a good one is left alone', () => {
  const { box, run } = installed();
  run();
  const file = box.path(box.files('dist/cache').find((name) => name.includes('cli-main')));
  for (const damaged of ['', 'not compiled code', fs.readFileSync(file).fill(7, 4, 16)]) {
    fs.writeFileSync(file, damaged);
    const { ino } = fs.statSync(file);
    run();
    const written = fs.statSync(file);
    expect(written.ino).not.toBe(ino);
    run();
    expect(fs.statSync(file)).toMatchObject({ ino: written.ino, mtimeMs: written.mtimeMs });
  }
});

test.each(['PLUGIN_DATA', 'CLAUDE_PLUGIN_DATA'])(
  'with %s the cache goes there, in place of older ones',
  (name) => {
    const { box, run } = installed();
    const env = { [name]: box.path('../not/made/yet') };
    run(env);
    const [file] = box.files('../not/made/yet/cache').filter((each) => each.includes('cli-main'));
    fs.renameSync(box.path(file), box.path(file.replace(/cli-main\.\w+/, 'cli-main.older')));
    run(env);
    expect(box.files('../not/made/yet/cache').filter((each) => each.includes('cli-main'))).toEqual([file]);
    expect(box.exists('dist/cache')).toBe(false);
  },
);
