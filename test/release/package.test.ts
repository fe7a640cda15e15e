import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { agent, PACKAGE_ROOT, scratch } from '../support/index.ts';
import { Scratch, succeeded } from '../support/scratch.ts';

const outside = (program, ...args) =>
  execFileSync(program, args, { cwd: PACKAGE_ROOT, encoding: 'utf8' }).trim();
/** npm gets this machine's own way to its registry, and nothing else of the environment. */
const npmEnvironment = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => /^(NODE_EXTRA_CA_CERTS|(https?|no)_proxy)$/i.test(name)),
  ),
  ...Object.fromEntries(
    ['registry', 'userconfig', 'cache'].map((key) => [
      `npm_config_${key}`,
      outside('npm', 'config', 'get', key),
    ]),
  ),
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
  PATH: process.env.PATH,
};
const npm = (box, args, cwd = '.') => succeeded(box.run('npm', args, { cwd, env: npmEnvironment }));

// Packing rebuilds dist/, which other tests are running, so it happens in a copy of the working tree.
const source = new Scratch({ commit: false });
const tarball = {};
beforeAll(() => {
  for (const file of outside('git', 'ls-files', '--cached', '--others', '--exclude-standard').split('\n')) {
    if (fs.existsSync(path.join(PACKAGE_ROOT, file)))
      source.write(file, fs.readFileSync(path.join(PACKAGE_ROOT, file)));
  }
  source.commit('The working tree');
  fs.symlinkSync(path.join(PACKAGE_ROOT, 'node_modules'), source.path('node_modules'));
  Object.assign(tarball, ...Object.values(JSON.parse(npm(source, ['pack', '--json']))));
}, 240_000);
afterAll(() => source.remove());

test('the tarball is small, and holds no tests or sources', () => {
  const folders = new Set(tarball.files.map((file) => file.path.split('/')[0]));
  expect([...folders].sort()).toEqual([
    '.harnery.example.yaml',
    'README.md',
    'dist',
    'package.json',
    'schemas',
  ]);
  expect(tarball.size).toBeLessThan(4_000_000);
});

test.each([
  ['the tarball', 'as a dependency'],
  ['the tarball', 'globally'],
  ['a Git URL', 'as a dependency'],
  ['a Git URL', 'globally'],
])(
  'installed from %s %s, harn runs demo and init, and its hooks work',
  { timeout: 600_000 },
  (origin, how) => {
    const box = scratch();
    const prefix = path.join(box.root, 'global');
    const specifier =
      origin === 'the tarball' ? source.path(tarball.filename) : `git+${pathToFileURL(source.repo)}`;
    box.write('package.json', '{}');
    box.write('.gitignore', 'node_modules\n');
    npm(box, [
      'install',
      ...(how === 'globally' ? ['--global', '--prefix', prefix] : ['--save-dev']),
      specifier,
    ]);

    const harn = how === 'globally' ? path.join(prefix, 'bin/harn') : box.path('node_modules/.bin/harn');
    expect(succeeded(box.run(harn, ['demo']))).toContain('Changed since the checkpoint');
    succeeded(box.run(harn, ['init', '--adapter', 'claude-code', '--yes']));
    const session = agent(box);
    expect(session.command('Stop')).toContain(box.root);
    session.prompt('Fix the parser');
    expect(session.compact()).toContain('> Fix the parser');
  },
);
