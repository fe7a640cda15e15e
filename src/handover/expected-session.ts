import type { Project } from '#base/project/project';
import { expectedSessionFile } from '#base/store/layout';
import { MINUTE_MS } from '#base/text/format';

/** Long enough to answer a host's first-run questions, and all that a killed `harn handoff --to` leaves behind. */
const EXPECTED_FOR_MS = 10 * MINUTE_MS;

/**
 * Says that this host's next session here gets a briefing as its first prompt, and so needs no offer. It is a
 * file, since a host may run its hooks in a daemon that never sees the launcher's environment.
 */
export function expectSession({ store, worktree }: Project, adapterId: string): void {
  store.touch(expectedSessionFile(store, adapterId, worktree));
}

/** Whether a session was expected. Only one caller is told so. */
export function takeExpectedSession({ store, worktree }: Project, adapterId: string | null): boolean {
  const marker = expectedSessionFile(store, adapterId, worktree);
  const since = store.stat(marker)?.mtimeMs;
  return since !== undefined && store.remove(marker) && Date.now() - since < EXPECTED_FOR_MS;
}
