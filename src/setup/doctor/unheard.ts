import { statSync } from 'node:fs';
import type { Site } from '#adapters/host-setup';
import type { Host } from '#adapters/index';
import type { Project } from '#base/project/project';
import { sessionFiles } from '#base/store/layout';
import { ago } from '#base/text/format';
import { findNative, isForgotten, type NativeSession } from '#handover/import/find';
import { lastErasure, witnessedSessions } from '#session/loss';
import { type Check, problem, warning } from './check.ts';

/**
 * Finds a session that the host started here after it was wired, and after its last event, without running a hook.
 * That catches the causes which no file shows, such as a flag or a policy from a server.
 */
export async function unheardSession(
  project: Project,
  host: Host,
  site: Site,
  lastSeen: number,
): Promise<Check[]> {
  const { store } = project;
  const wiredAt = Math.min(
    ...site.files
      .filter(({ hooks }) => hooks.length > 0)
      // A plugin's files keep the times that they had in its package.
      .map(({ file, scope }) => statSync(file)[scope === 'plugin' ? 'ctimeMs' : 'mtimeMs']),
  );
  const since = Math.max(wiredAt, lastSeen, lastErasure(project));
  const witnessed = new Set(witnessedSessions(project).map(({ name }) => name));
  const isUnheard = (session: NativeSession): boolean =>
    startOf(session) > since &&
    !store.stat(sessionFiles(store, session.sessionId).wiring) &&
    !witnessed.has(store.hash(session.sessionId)) &&
    !isForgotten(project, session);
  const session = (await findNative(project, () => undefined, since, host.id)).find(isUnheard);
  if (!session) return [];
  // Where the hooks have fired as they stand, one session may have been started without them on purpose.
  const report = lastSeen > wiredAt ? warning : problem;
  return [
    report(
      'firing',
      `${host.label} ran here ${ago(new Date(session.modifiedAt).toISOString())}, but no hook fired.`,
      `Mend what else is listed here. If nothing is, look at ${host.label}'s own list of hooks, and at the flags and variables that it starts with. \`harn import\` records that session.`,
    ),
  ];
}

function startOf({ file, modifiedAt }: NativeSession): number {
  return Math.min(modifiedAt, (file && statSync(file).birthtimeMs) || modifiedAt);
}
