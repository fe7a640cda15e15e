// npm runs this after an install in the checkout, before packing, and in its own clone of a Git URL.
import { execSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import path from 'node:path';

const root = path.resolve(import.meta.dirname, '..');
const { npm_config_global, npm_config_global_prefix, npm_package_name, _PACOTE_NO_PREPARE_ } = process.env;

// For `npm install --global GIT-URL`, npm 11 passes --global on to the install that should prepare its clone.
// That installs no dependencies, and links the clone, which it is about to delete, where the package belongs.
if (npm_config_global === 'true' && _PACOTE_NO_PREPARE_) {
  const target = path.join(
    npm_config_global_prefix,
    process.platform === 'win32' ? '' : 'lib',
    'node_modules',
    npm_package_name,
  );
  if (
    lstatSync(target, { throwIfNoEntry: false })?.isSymbolicLink() &&
    realpathSync(target) === realpathSync(root)
  ) {
    unlinkSync(target);
    mkdirSync(target);
  }
}
if (!existsSync(path.join(root, 'node_modules', 'esbuild'))) {
  execSync('npm ci --global=false --include=dev --ignore-scripts --no-audit --no-fund', {
    cwd: root,
    stdio: ['ignore', 2, 2],
  });
}
await import('./build.mjs');
