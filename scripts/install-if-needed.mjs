// Runs `npm ci` in a package folder, unless what is installed there came from this very lockfile.
import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';

const folder = path.resolve(import.meta.dirname, '..', process.argv[2] ?? '.');
const stamp = path.join(folder, 'node_modules', '.installed-from');
const lockfile = createHash('sha256')
  .update(readFileSync(path.join(folder, 'package-lock.json')))
  .digest('hex');

if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== lockfile) {
  // The installer's chatter goes to stderr, so that stdout is the command's own.
  execSync('npm ci --include=dev --no-audit --no-fund', { cwd: folder, stdio: ['ignore', 2, 2] });
  writeFileSync(stamp, lockfile);
}
