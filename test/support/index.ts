import { onTestFinished } from 'vitest';
import { Agent } from './agent.ts';
import { Scratch } from './scratch.ts';

export { HOOK_FILES, installedCommands } from './agent.ts';
export { CLI, PACKAGE_ROOT } from './scratch.ts';

export const HOSTS = ['claude-code', 'codex'];

/** A scratch repository that goes when the test ends. */
export function scratch(options) {
  const box = new Scratch(options);
  onTestFinished(() => box.remove());
  return box;
}

export function agent(box, host = 'claude-code', id = 'session-a', options = {}) {
  return new Agent(box, host, id, options);
}

export function bytes(text) {
  return Buffer.byteLength(text);
}
