import { existsSync } from 'node:fs';
import path from 'node:path';
import { findOnPath } from '#base/installation';
import { homeDirectory } from '#base/settings/home';
import { hookSettingsFile, type Scope } from '../../adapters/hook-file.ts';
import type { Host } from '../../adapters/index.ts';
import { ADAPTER_IDS, loadHosts } from '../../adapters/index.ts';
import type { Location } from '../base/project/locate.ts';

export const HOW_TO_NAME_A_HOST = `Run \`harn init --adapter ID\`, with one of ${ADAPTER_IDS.join(', ')}.`;

/** The hosts with a program on PATH, or with a settings folder in the project or the home directory. */
export async function installedHosts(location: Location): Promise<Host[]> {
  const folderOf = (host: Host, scope: Scope): string =>
    (scope === 'user' && host.userFolder?.(homeDirectory(), process.env)) ||
    path.dirname(hookSettingsFile(host, scope, location));
  const hasFolder = (host: Host, scope: Scope): boolean => existsSync(folderOf(host, scope));
  return (await loadHosts()).filter(
    (host) => host.programs.some(findOnPath) || hasFolder(host, 'project') || hasFolder(host, 'user'),
  );
}
