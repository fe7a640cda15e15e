import fs from 'node:fs';
import { expect, test } from 'vitest';
import { PACKAGE_ROOT, scratch } from '../../support/index.ts';
import { succeeded } from '../../support/scratch.ts';
import { editJson } from '../doctor/run-doctor.ts';
import { builtTree, contentsOf, pluginAgent } from './support.ts';

test('the tree names no path of this machine, survives a commit, and builds itself again', () => {
  const box = scratch();
  const tree = builtTree(box);
  for (const file of box.files(tree))
    for (const path of [process.execPath, PACKAGE_ROOT, box.root])
      expect(box.read(file).includes(path), `${file} names ${path}`).toBe(false);
  const before = contentsOf(tree);

  box.write(`${box.home}/.config/git/ignore`, 'dist/\n*.bin\ncache\n');
  for (const args of [['init'], ['add', '--all'], ['commit', '--message=Publish']])
    box.git('-C', tree, ...args);
  box.git('-c', 'core.autocrlf=true', 'clone', tree, '../clone');
  expect(contentsOf(box.path('../clone/plugin'))).toEqual(contentsOf(`${tree}/plugin`));
  succeeded(box.run('/bin/sh', ['../clone/plugin/dist/harn.sh', 'plugin', 'build', '../again']));
  expect(contentsOf(box.path('../again'))).toEqual(before);
});

test('a second build replaces and removes only the files that a build wrote', () => {
  const box = scratch();
  const tree = builtTree(box);
  const fresh = contentsOf(tree);
  expect(box.json(['plugin', 'build', tree])).toMatchObject({ changed: 0 });
  for (const file of [
    'README.md',
    'plugin/notes.txt',
    'plugin/old/gone.js',
    'plugin/dist/harn.sh',
    '../outside/kept',
  ])
    box.write(`${tree}/${file}`, 'text');
  fs.symlinkSync('../outside', `${tree}/link`);
  editJson(box, `${tree}/.harn-plugin.json`, ({ files }) => files.push('plugin/old/gone.js', 'link/kept'));
  box.harn(['plugin', 'build', tree]);
  expect(box.read('../outside/kept')).toBe('text');
  for (const file of ['README.md', 'plugin/notes.txt', 'link']) fs.unlinkSync(`${tree}/${file}`);
  expect(contentsOf(tree)).toEqual(fresh);
});

test("it refuses a folder that is not its own, or has somebody's file in the way, and changes nothing", () => {
  const box = scratch();
  const record = (files) => JSON.stringify({ files });
  const folders = {
    notes: { 'notes.txt': 'mine' },
    marketplace: { '.claude-plugin/marketplace.json': '{"name":"harn"}' },
    escaping: { '.harn-plugin.json': record(['../repo/README.md']) },
    damaged: { '.harn-plugin.json': '{"files":', 'notes.txt': 'mine' },
    'in the way': { '.harn-plugin.json': record([]), 'hooks/hooks.json': 'mine' },
    'a file for a folder': { '.harn-plugin.json': record(['plugin']), plugin: 'mine' },
    linked: { '.harn-plugin.json': record(['plugin/package.json']) },
  };
  for (const [name, files] of Object.entries(folders))
    for (const [file, text] of Object.entries(files)) box.write(`../${name}/${file}`, text);
  fs.symlinkSync('../notes', box.path('../linked/plugin'));
  const before = contentsOf(box.root);
  for (const folder of [
    ...Object.keys(folders).map((name) => `../${name}`),
    '.',
    'README.md',
    'README.md/below',
  ]) {
    const { status, stderr } = box.tryHarn(['plugin', 'build', folder]);
    expect({ folder, status, stderr }).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('Nothing was changed'),
    });
  }
  expect(contentsOf(box.root)).toEqual(before);
});

test('with no harn on PATH, the commands that it names run, and nothing is written in the plugin', () => {
  const box = scratch();
  const tree = builtTree(box);
  const before = contentsOf(tree);
  fs.rmSync(`${box.bin}/harn`);
  box.write('.harnery.yaml', 'checkpoints:\n  mode: auto\nbriefing:\n  max_bytes: 2048\n');
  box.write('tools/node', '#!/bin/sh\ntouch planted\n');
  fs.chmodSync(box.path('tools/node'), 0o755);
  const session = pluginAgent(box, tree, 'first', { PATH: `tools:${box.path('tools')}:${box.env.PATH}` });
  const run = (text, name, from = '', to = '') => {
    const [, command] = new RegExp(`\`([^\`]* ${name} [^\`]*)\``).exec(text);
    const env = { PATH: '/usr/bin:/bin', CLAUDE_CODE_SESSION_ID: name === 'resume' ? 'second' : 'first' };
    return succeeded(box.run('/bin/sh', ['-c', command.replace(from, to)], { env }));
  };
  const guidance = session.start();
  session.prompt('Fix the parser');
  for (const topic of ['lexer', 'printer'])
    session.prompt(`Never touch the ${topic}. ${'It is old and odd. '.repeat(150)}`);
  run(guidance, 'checkpoint create');
  expect(run(session.compact(), 'recall', '<words>', 'lexer')).toContain('Never touch the lexer');
  session.hitLimit();
  expect(run(pluginAgent(box, tree, 'second').start(), 'resume')).toContain('Fix the parser');

  expect(contentsOf(tree)).toEqual(before);
  expect(box.exists('planted')).toBe(false);
  expect(box.files(`${box.home}/data/harn-harn/cache`).join()).toContain('hooks-session-start.');
});
