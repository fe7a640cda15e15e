import { spawn, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

export const PACKAGE_ROOT = path.resolve(import.meta.dirname, '../..');
export const CLI = path.join(PACKAGE_ROOT, 'dist/harn.cjs');
const SYSTEM_PATH = '/usr/bin:/bin';

/** A real repository and a HOME in a temporary folder, with an environment built from nothing. */
export class Scratch {
  root = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), 'harn-test-')));
  repo = path.join(this.root, 'repo');
  home = path.join(this.root, 'home');
  /** First on PATH. It starts with `harn` and `node` in it. */
  bin = path.join(this.root, 'bin');
  env = {
    PATH: `${this.bin}:${SYSTEM_PATH}`,
    HOME: this.home,
    LANG: 'C.UTF-8',
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_CEILING_DIRECTORIES: this.root,
  };

  constructor({ git = true, commit = true } = {}) {
    for (const folder of [this.repo, this.home, this.bin]) fs.mkdirSync(folder);
    fs.symlinkSync(process.execPath, path.join(this.bin, 'node'));
    fs.symlinkSync(CLI, path.join(this.bin, 'harn'));
    // harn runs this Git, as `.ci/run` has it do with the oldest. The tests' own commands need a newer one.
    if (process.env.HARN_TEST_GIT) this.program('git', `exec '${process.env.HARN_TEST_GIT}' "$@"`);
    this.write(path.join(this.home, '.gitconfig'), '[user]\nname = Test\nemail = test@example.invalid\n');
    // Keeps the hosts' settings, which `init` writes, out of every test's Git status.
    this.write(
      path.join(this.home, '.config/git/ignore'),
      '.claude/\n.codex/\n.cursor/\n.gemini/\n.opencode/\n.github/hooks/\n.agents/\n.harnery.yaml\n',
    );
    if (git) this.git('init', '--quiet', '--initial-branch=main');
    if (git && commit) this.commit('First commit', { 'README.md': 'hello\n' });
  }

  path(file) {
    return path.resolve(this.repo, file);
  }

  write(file, content) {
    fs.mkdirSync(path.dirname(this.path(file)), { recursive: true });
    fs.writeFileSync(this.path(file), content);
  }

  read(file) {
    return fs.readFileSync(this.path(file), 'utf8');
  }

  exists(file) {
    return fs.existsSync(this.path(file));
  }

  /** Every file below a folder, relative to the repository. */
  files(folder) {
    if (!this.exists(folder)) return [];
    const entries = fs.readdirSync(this.path(folder), { recursive: true, withFileTypes: true });
    return entries
      .filter((entry) => entry.isFile())
      .map((entry) => path.relative(this.repo, path.join(entry.parentPath, entry.name)))
      .sort();
  }

  /** Every capsule in the store, oldest first. */
  capsules() {
    return this.files('.harnery/context')
      .filter((file) => /capsules\/\d+\.json$/.test(file))
      .map((file) => JSON.parse(this.read(file)))
      .sort((a, b) => a.created_at.localeCompare(b.created_at));
  }

  /** All that the store holds, as one text. */
  storedText() {
    return this.files('.harnery')
      .map((file) => this.read(file))
      .join('\n');
  }

  /** Puts a shell script on PATH. */
  program(name, script) {
    fs.writeFileSync(path.join(this.bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }

  run(program, args, { cwd = '.', env = {}, input = '' } = {}) {
    const own = program === 'git' && process.env.HARN_TEST_GIT && { PATH: SYSTEM_PATH };
    const options = { cwd: this.path(cwd), env: { ...this.env, ...own, ...env }, input, maxBuffer: 2 ** 28 };
    const { status, stdout, stderr } = spawnSync(program, args, { ...options, encoding: 'utf8' });
    return { status, stdout, stderr };
  }

  /** Starts a process and leaves its stdin to the caller. `done` gives what `run` would. */
  start(program, args, { cwd = '.', env = {}, detached = false } = {}) {
    const child = spawn(program, args, { cwd: this.path(cwd), env: { ...this.env, ...env }, detached });
    const output = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr']) {
      child[stream].setEncoding('utf8').on('data', (text) => {
        output[stream] += text;
      });
    }
    // A hook may exit before it has read everything.
    child.stdin.on('error', () => undefined);
    const done = new Promise((resolve) => child.on('close', (status) => resolve({ status, ...output })));
    return { child, done };
  }

  git(...args) {
    return succeeded(this.run('git', args)).trim();
  }

  commit(message, files = {}) {
    for (const [file, content] of Object.entries(files)) this.write(file, content);
    this.git('add', '--', ...(Object.keys(files).length > 0 ? Object.keys(files) : ['.']));
    this.git('commit', '--quiet', '--allow-empty', '-m', message);
    return this.git('rev-parse', 'HEAD');
  }

  /** Runs the built CLI, whatever comes of it. */
  tryHarn(args, options) {
    return this.run(process.execPath, [CLI, ...args], options);
  }

  /** Runs the built CLI, which must succeed, and gives its stdout. */
  harn(args, options) {
    return succeeded(this.tryHarn(args, options));
  }

  json(args, options) {
    return JSON.parse(this.harn([...args, '--json'], options));
  }

  remove() {
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 3 });
  }
}

export function succeeded({ status, stdout, stderr }) {
  if (status !== 0) throw new Error(`Exit ${status}:\n${stderr}${stdout}`);
  return stdout;
}
