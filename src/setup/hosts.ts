import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Adapter } from '../../adapters/adapter.ts';
import { hookSettingsFile, type Scope } from '../../adapters/hook-file.ts';
import { ADAPTER_IDS, ADAPTERS } from '../../adapters/index.ts';
import type { Location } from '../base/project/locate.ts';
import { findOnPath } from './installation.ts';

export const HOW_TO_NAME_A_HOST = `Run \`harn init --adapter ID\`, with one of ${ADAPTER_IDS.join(', ')}.`;

/** The hosts with a program on PATH, or with a settings folder in the project or the home directory. */
export function installedHosts(location: Location): Adapter[] {
  const hasFolder = (adapter: Adapter, scope: Scope): boolean =>
    existsSync(path.dirname(hookSettingsFile(adapter, scope, location)));
  return ADAPTERS.filter(
    (adapter) =>
      adapter.wiring.programs.some(findOnPath) || hasFolder(adapter, 'project') || hasFolder(adapter, 'user'),
  );
}

export function namedOrAllHosts(ids: string[]): Adapter[] {
  return ADAPTERS.filter((adapter) => ids.length === 0 || ids.includes(adapter.id));
}
