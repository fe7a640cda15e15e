import fs from 'node:fs';
import { expect, test } from 'vitest';
import { scratch } from '../../support/index.ts';

/** The graph of a task that changed `changed`, in a repository that also holds the `others`. */
function graphOf(changed, others, prepare = () => undefined) {
  const box = scratch();
  box.commit('Others', Array.isArray(others) ? Object.fromEntries(others.map((file) => [file, ''])) : others);
  for (const [file, text] of Object.entries(changed)) box.write(file, text);
  box.git('add', '.');
  box.harn(['task', 'create', 'Work']);
  box.harn(['checkpoint', 'create', '--task', '1']);
  prepare(box);
  const { graph } = box.json(['context', '--task', '1', '--include-graph']);
  const importsOf = (file) =>
    graph.edges.filter(({ src }) => src === `file:${file}`).map(({ dst }) => dst.slice('file:'.length));
  return { graph, importsOf };
}

test('TypeScript and JavaScript: every form of import, and nothing that only looks like one', () => {
  const targets = [
    'a.ts',
    'b/index.tsx',
    'c.mts',
    'd.js',
    'e.json',
    'f.ts',
    'g.d.ts',
    'h.ts',
    'i.svg',
    'j.test.ts',
  ];
  const { importsOf, graph } = graphOf(
    {
      'src/main.ts': `\ufeff#!/usr/bin/env node\r
import a from './a.js';\r
import { type A } from './a';
export * from './b';
export { c } from './c.mjs';
import d = require('./d');
import e from './e.json' with { type: 'json' };
@sealed class K { constructor(@inject() x) {} run() { return import(\`./f\`); } }
type G = import('./g').G;
const h = <number>require('../src/h');
import './i.svg?url';
import './j.test';
import 'react'; import 'node:fs'; import './missing'; import(\`./no\${h}\`);
// import './no';
const text = "import './no'", pattern = /require('.\\/no')/;`,
      'src/b/view.jsx': `const a = require('../a.js'); export default () => <p>it's import '../../no' {require('.')}</p>;`,
      'src/broken.ts': "function {\nimport './a';",
      'src/unfinished.ts': "import './a';\nfunction {",
      'src/unindented.js': "function late() {\nrequire('./d');\nreturn;\n}\n/*\nimport './no';\nend */",
    },
    [...targets, 'a.js', 'no.ts', 'b.ts.bak', 'react.ts'].map((file) => `src/${file}`),
  );
  expect(importsOf('src/main.ts')).toEqual(targets.map((file) => `src/${file}`));
  expect(importsOf('src/b/view.jsx')).toEqual(['src/a.js', 'src/b/index.tsx']);
  expect(importsOf('src/unfinished.ts')).toEqual(['src/a.ts']);
  expect(importsOf('src/unindented.js')).toEqual(['src/d.js']);
  expect(graph.unread).toEqual([{ path: 'src/broken.ts', reason: 'syntax error' }]);
});

test('tsconfig paths, baseUrl, extends and references', () => {
  const { importsOf } = graphOf(
    {
      'app/main.ts': "import '@/a'; import '@/ui/b'; import 'exact'; import 'lib/c'; import '@/none';",
      'web/src/main.ts': "import '~/d'; import '@/a';",
    },
    {
      'base.json': `\ufeff{ // comment\r\n"extends": "./app/tsconfig.json", "compilerOptions": { "baseUrl": ".",
        "paths": { "@/*": ["nowhere/*", "lib/*"], "@/ui/*": ["ui/*"], "exact": ["lib/e.ts"], }, }, }`,
      'app/tsconfig.json': '{ "extends": ["@tsconfig/node20", "../base"] }',
      'web/tsconfig.json': '{ "references": [{ "path": "./tsconfig.app.json" }] }',
      'web/tsconfig.app.json': '{ "compilerOptions": { "paths": { "~/*": ["./src/*"] } } }',
      ...Object.fromEntries(
        ['lib/a', 'lib/ui/b', 'ui/b', 'lib/c', 'lib/e', 'web/src/d'].map((stem) => [`${stem}.ts`, '']),
      ),
    },
  );
  expect(importsOf('app/main.ts')).toEqual(['lib/a.ts', 'ui/b.ts', 'lib/e.ts', 'lib/c.ts']);
  expect(importsOf('web/src/main.ts')).toEqual(['web/src/d.ts']);
});

test('Python: relative and absolute imports, but not an ambiguous one', () => {
  const targets = ['a.py', 'sub/b.py', 'sub/c.py', 'd/__init__.py', 'e.py', 'sub/__init__.py', 'f.py'];
  const { importsOf } = graphOf(
    {
      'src/app/sub/main.py': `"""Usage:
import app.no
"""
import os, app.a as a\r
from . import (b,  # import app.no
    c as see)
from ..d import thing
from app \\
    import e
from . import CONSTANT
import twice
text = 'x; import app.no'
def late():
    if text: from app.f import *
`,
    },
    [
      ...[...targets, '__init__.py', 'no.py', 'sub/os.py'].map((file) => `src/app/${file}`),
      'twice.py',
      'src/twice.py',
    ],
  );
  expect(importsOf('src/app/sub/main.py')).toEqual(targets.map((file) => `src/app/${file}`));
});

test("Go: the files of the module's own packages", () => {
  const { importsOf } = graphOf(
    {
      'svc/cmd/main.go': `// import "example.com/m/no"
package main
import "example.com/m"
import (
  "fmt"
  db "example.com/m/store" /* "example.com/m/no" */
  _ "example.com/m/nested"
  "example.com/mno"
)
var text = "example.com/m/no"`,
    },
    {
      'svc/go.mod': 'module example.com/m\r\n',
      'svc/nested/go.mod': 'module example.com/m/nested\n',
      'svc/store/gen.go': '//go:build ignore\n',
      ...Object.fromEntries(
        ['m', 'store/a', 'store/b', 'store/a_test', 'no/no', 'nested/n'].map((stem) => [
          `svc/${stem}.go`,
          '',
        ]),
      ),
    },
  );
  expect(importsOf('svc/cmd/main.go')).toEqual(['svc/m.go', 'svc/store/a.go', 'svc/store/b.go']);
});

test('Rust: mod and use, but not through inline modules or path attributes', () => {
  const targets = [
    'net/client/retry.rs',
    'a.rs',
    'b/mod.rs',
    'b/c.rs',
    'net/pool.rs',
    'net/mod.rs',
    'lib.rs',
    'd.rs',
  ];
  const { importsOf } = graphOf(
    {
      'src/net/client.rs': `/* /* nested */ use crate::no; */
const OPEN: char = '{'; const TEXT: &str = r#"" use crate::no;"#;
pub(crate) mod retry;
#[path = "other.rs"] mod moved;
use crate::{a::A as Ay, b::{self, c::*}};
use super::{pool, Shared};
use crate::Error;
use std::no;
fn borrow<'a>(x: &'a str) { use crate::d::D; }
mod tests { mod moved; use super::moved; }`,
      'src/bin/tool.rs': 'mod util; use crate::a;',
    },
    [...targets, 'no.rs', 'net/client/moved.rs', 'net/moved.rs', 'bin/util/mod.rs'].map(
      (file) => `src/${file}`,
    ),
  );
  expect(importsOf('src/net/client.rs')).toEqual(targets.map((file) => `src/${file}`));
  expect(importsOf('src/bin/tool.rs')).toEqual(['src/bin/util/mod.rs']);
});

test('reads only regular files inside the worktree that are not excluded', () => {
  const importsFine = "import './fine';";
  const { graph, importsOf } = graphOf(
    {
      'main.ts': `import '../../outside/x'; import './link/x'; import './alias'; import './private/key'; ${importsFine}`,
      'pipe.ts': importsFine,
      'swapped.ts': importsFine,
      'huge.ts': importsFine + ' '.repeat(1024 * 1024),
      'private/changed.ts': "import '../../fine';",
    },
    ['fine.ts', 'private/key.ts'],
    (box) => {
      box.write('../outside/x.ts', importsFine);
      box.write('.harnery.yaml', 'privacy:\n  exclude_paths: ["private/"]\n');
      for (const file of ['pipe.ts', 'swapped.ts']) fs.rmSync(box.path(file));
      box.run('mkfifo', ['pipe.ts']);
      fs.symlinkSync('../outside', box.path('link'));
      for (const file of ['alias.ts', 'swapped.ts']) fs.symlinkSync('../outside/x.ts', box.path(file));
    },
  );
  expect(graph.edges.filter(({ rel }) => rel === 'imports')).toHaveLength(1);
  expect(importsOf('main.ts')).toEqual(['fine.ts']);
  expect(graph.unread).toMatchObject([{ path: 'huge.ts' }]);
  expect(JSON.stringify(graph)).not.toContain('private');
});
