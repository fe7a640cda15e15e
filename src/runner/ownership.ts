import * as v from 'valibot';
import type { Adapter } from '#adapters/adapter';
import type { HookName } from '#adapters/events';
import { hookSettingsFile, SOURCES, type Source } from '#adapters/hook-file';
import type { Project } from '#base/project/project';
import { readRegularFile } from '#base/store/files';
import type { SessionFiles } from '#base/store/layout';
import { appendRecords, readLines } from '#base/store/records';

const ClaimSchema = v.object({ scope: v.picklist(SOURCES) });

/**
 * Wired in two of a host's files, each event runs two hooks. The first file to write its claim
 * handles the whole session, for as long as it stays wired. Settings alone cannot decide: a host may skip either.
 */
export function handlesSession(
  project: Project,
  files: SessionFiles,
  adapter: Adapter,
  scope: Source,
  hook: HookName,
): boolean {
  const firstClaim = (): Source | undefined =>
    readLines(project.store, files.wiring, ClaimSchema).records[0]?.scope;
  let owner = firstClaim();
  if (!owner) {
    appendRecords(project.store, files.wiring, [{ scope }]);
    owner = firstClaim() ?? scope;
  }
  return owner === scope || !isWired(project, adapter, owner, hook);
}

export function isWired(project: Project, adapter: Adapter, source: Source, hook: HookName): boolean {
  const entries = readRegularFile(hookSettingsFile(adapter, source, project), { followLinks: true });
  // A pinned command names the hook's script. A portable or served entry names the hook.
  return [`${hook}.cjs`, `${hook} --adapter`].some((mark) => entries?.includes(mark));
}
