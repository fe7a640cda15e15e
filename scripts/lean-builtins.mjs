import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

/**
 * esbuild copies every property of a built-in for each file that imports its default, and loads it even if
 * nothing that uses it survives. This gives it a module from which it can drop whatever is unused.
 */
export const leanBuiltins = {
  name: 'lean-builtins',
  setup(bundler) {
    bundler.onResolve({ filter: /^node:/ }, ({ kind, path }) =>
      kind === 'import-statement' ? { path, namespace: 'builtin' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({
      contents: [
        `const builtin = /* @__PURE__ */ (() => require('${path}'))();`,
        'const member = (name) => builtin[name];',
        'export default builtin;',
        ...Object.keys(require(path)).map(
          (name) => `const _${name} = /* @__PURE__ */ member('${name}'); export { _${name} as ${name} };`,
        ),
      ].join('\n'),
    }));
  },
};
