import path from 'node:path';
import { expect, onTestFinished } from 'vitest';

let opened = 0;

/** Runs a program in a real terminal: a tmux server of its own, which ends with the test. */
export function openTerminal(box, command, { env = {}, cwd = '.' } = {}) {
  const socket = path.join(box.root, `tmux-${++opened}`);
  const tmux = (...args) => box.run('tmux', ['-u', '-f', '/dev/null', '-S', socket, ...args], { env });
  const size = ['-x', '150', '-y', '50'];
  // The screen stays after the program has ended, so that its last words can be read.
  const stay = ['set-option', '-g', 'remain-on-exit', 'on', ';'];
  const started = tmux(
    'start-server',
    ';',
    ...stay,
    'new-session',
    '-d',
    ...size,
    '-c',
    box.path(cwd),
    'env',
    ...command,
  );
  if (started.status !== 0) throw new Error(`tmux did not start. Is it installed? ${started.stderr ?? ''}`);
  onTestFinished(() => void tmux('kill-server'));

  const screen = () => tmux('capture-pane', '-p', '-J', '-S', '-200').stdout;
  const until = (check) => expect.poll(check, { timeout: 120_000, interval: 150 });
  const terminal = {
    screen,
    waitFor: (pattern) => until(screen).toMatch(pattern),
    waitForExit: () => until(() => tmux('display', '-p', '#{pane_dead}').stdout.trim()).toBe('1'),
    /** By tmux's names, such as Enter, Escape, Down and C-c. */
    press: (...keys) => tmux('send-keys', ...keys),
    type: (text) => tmux('send-keys', '-l', '--', text),
    /** Hosts take an Enter that comes straight after other keys for part of a paste. */
    async submit(text) {
      terminal.type(text);
      await terminal.waitFor(text.slice(-20));
      await new Promise((resolve) => setTimeout(resolve, 500));
      terminal.press('Enter');
    },
  };
  return terminal;
}
