import fs from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { whenFinished } from './finish.ts';

/** Puts a pinned host on the scratch PATH, with a temporary folder of its own. */
export function installHost(box, program) {
  fs.symlinkSync(
    path.resolve(import.meta.dirname, '../node_modules/.bin', program),
    path.join(box.bin, program),
  );
  box.env.TMPDIR = path.join(box.root, 'tmp');
  fs.mkdirSync(box.env.TMPDIR, { recursive: true });
  // A login shell resets PATH.
  box.write(path.join(box.home, '.bash_profile'), `export PATH="${box.bin}:$PATH"\n`);
}

export function startHost(box, program, args, options) {
  // Some hosts take their directory from PWD.
  const env = { PWD: box.path(options.cwd ?? '.'), ...options.env };
  const started = box.start(path.join(box.bin, program), args, { ...options, env, detached: true });
  // A launcher may stand between us and the host, so this ends the process group that we made.
  const kill = () => {
    const { pid, exitCode, signalCode } = started.child;
    if (exitCode === null && signalCode === null) process.kill(-pid, 'SIGKILL');
  };
  whenFinished(kill);
  return { ...started, kill };
}

/** Talks to a host that reads and writes one JSON message a line. */
export function jsonLines({ child, done }) {
  const waiting = new Set();
  createInterface({ input: child.stdout }).on('line', (line) => {
    const message = JSON.parse(line);
    for (const waiter of waiting)
      if (waiter.matches(message) && waiting.delete(waiter)) waiter.resolve(message);
  });
  return {
    send: (message) => child.stdin.write(`${JSON.stringify(message)}\n`),
    next: (matches) =>
      new Promise((resolve, reject) => {
        waiting.add({ matches, resolve });
        done.then(({ stderr }) => reject(new Error(`The host exited early:\n${stderr}`)));
      }),
    close() {
      child.stdin.end();
      return done;
    },
  };
}

/** A run that takes its prompt from its arguments. Gives the process, whose `done` has the exit status. */
export function oneShot(box, program, args, options) {
  const started = startHost(box, program, args, options);
  started.child.stdin.end();
  return started;
}

/** An `open` for a host with no server mode that runs all its hooks: each prompt resumes the session in a new process. */
export function processPerPrompt(startOneShot, resumeArgs) {
  return async ({ cwd } = {}) => {
    let args = [];
    const prompt = async (text) => {
      const { status, stdout, stderr } = await startOneShot(text, { args, cwd }).done;
      args = resumeArgs;
      if (status !== 0) throw new Error(`The host exited with ${status}:\n${stderr}${stdout}`);
    };
    return { prompt, close() {} };
  };
}
