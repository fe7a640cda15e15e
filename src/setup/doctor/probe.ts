import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { WiredEvent } from '#adapters/events';
import type { InstalledHook } from '#adapters/host-setup';
import type { Host } from '#adapters/index';
import { pathDirectories } from '#base/installation';
import { isInsideProject } from '#base/project/locate';
import type { Project } from '#base/project/project';
import { LAYOUT, seenFile, sessionFiles } from '#base/store/layout';
import { Store } from '#base/store/store';
import { withTemporaryFolder } from '#base/temporary-folder';
import { clip } from '#base/text/clip';
import { oneLine } from '#base/text/quote';
import { limitsOf } from '#runner/limits';
import { loggedErrors } from './log-checks.ts';

interface ProbeFailure {
  event: string;
  reason: string;
}

const SESSION_ID = 'doctor';
const PROMPT = 'Is this recorded?';

/**
 * Runs installed commands as a host would, but in a temporary repository with a HOME of its own, so that nothing
 * counts as firing here. They exit 0 whatever happens, so the proof is what they recorded.
 */
export async function probeHooks(
  project: Project,
  host: Host,
  hooks: Pick<InstalledHook, 'event' | 'command'>[],
): Promise<ProbeFailure[]> {
  return withTemporaryFolder('harn-doctor-', async (home) => {
    const cwd = makeRepository(path.join(home, 'repository'));
    // Where the pinned Node is gone, the command takes the one on PATH, which must not be the project's.
    const isSafe = (directory: string): boolean =>
      directory === path.dirname(process.execPath) || !isInsideProject(project, directory);
    const env = { HOME: home, PATH: pathDirectories().filter(isSafe).join(path.delimiter) };
    const failures: ProbeFailure[] = [];
    for (const event of host.events) {
      const names = (command: string): boolean =>
        [`${event.hook}.cjs`, `${event.hook} --`].some((mark) => command.includes(mark));
      const command = hooks.find((hook) => hook.event === event.name && names(hook.command))?.command;
      const reason = command && (await probe(new Store(cwd), env, host, event, command));
      if (reason) failures.push({ event: event.name, reason: clip(oneLine(reason), 300) });
    }
    return failures;
  });
}

async function probe(
  store: Store,
  env: Record<string, string>,
  host: Host,
  event: WiredEvent,
  command: string,
): Promise<string | undefined> {
  const { timeoutSeconds } = limitsOf(event.hook);
  // Every command loads this file, and execa takes a third of a Node start.
  const { execa } = await import('execa');
  const subprocess = execa('/bin/sh', ['-c', command], {
    cwd: store.root,
    env,
    extendEnv: false,
    input: JSON.stringify(host.probePayload(event, { id: SESSION_ID, cwd: store.root, prompt: PROMPT })),
    reject: false,
    detached: true,
  });
  let isLate = false;
  // The whole group, since the shell's child holds the pipes.
  const timer = setTimeout(() => {
    isLate = true;
    if (subprocess.pid) process.kill(-subprocess.pid, 'SIGKILL');
  }, timeoutSeconds * 1000);
  const { stderr, code } = await subprocess;
  clearTimeout(timer);
  if (isLate) return `it took more than the host's ${timeoutSeconds} s`;

  const [error] = loggedErrors(store);
  store.remove(LAYOUT.log);
  const journal = store.read(sessionFiles(store, SESSION_ID).journal);
  const hasRecorded =
    store.stat(seenFile(host.id, event.name)) &&
    journal?.includes(event.hook === 'user-prompt-submit' ? PROMPT : '\n');
  if (error || hasRecorded) return error?.msg;
  const lines = (stderr ?? '').split('\n');
  return lines.find((line) => /^\w*Error\b/.test(line)) ?? (lines[0] || code || 'it recorded nothing');
}

/** The least that Git takes for a repository, made by hand since Git may be missing. */
function makeRepository(directory: string): string {
  for (const folder of ['objects', 'refs'])
    mkdirSync(path.join(directory, '.git', folder), { recursive: true });
  writeFileSync(path.join(directory, '.git', 'HEAD'), 'ref: refs/heads/main\n');
  return directory;
}
