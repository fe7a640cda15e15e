import { existsSync } from 'node:fs';
import * as v from 'valibot';
import type { Adapter } from '#adapters/adapter';
import type { HookName } from '#adapters/events';
import { hookSettingsFile, ORIGINS, type Origin } from '#adapters/hook-file';
import { distDirectory, hookScript } from '#base/installation';
import type { Project } from '#base/project/project';
import { readRegularFile } from '#base/store/files';
import type { SessionFiles } from '#base/store/layout';
import { appendRecords, readLines } from '#base/store/records';

const ClaimSchema = v.object({
  scope: v.picklist(ORIGINS),
  /** The host's process, or null if it is unknown. The first release wrote none. */
  pid: v.optional(v.nullable(v.number())),
  /** The plugin's built files. */
  dist: v.optional(v.string()),
});
type Claim = v.InferOutput<typeof ClaimSchema>;

interface Claimant {
  adapter: Adapter;
  source: Origin;
  hook: HookName;
  /** The host's process, if the session is starting in it. */
  startingPid: number | undefined;
}

/**
 * Wired in two places, each event runs two hooks. The first place to write its claim handles the session, for as long
 * as it stays wired and the host's process lasts. Settings alone cannot decide: a host may skip either.
 */
export function handlesSession(project: Project, files: SessionFiles, claimant: Claimant): boolean {
  const { adapter, source, hook, startingPid } = claimant;
  const read = (): Claim[] => readLines(project.store, files.wiring, ClaimSchema).records;
  let claims = read();
  if (claims.length === 0 || (startingPid && claims.at(-1)?.pid !== startingPid)) {
    const dist = source === 'plugin' ? distDirectory() : undefined;
    appendRecords(project.store, files.wiring, [{ scope: source, pid: startingPid ?? null, dist }]);
    claims = read();
  }
  const owner = ownerAmong(claims);
  return !owner || owner.scope === source || !isWired(project, adapter, owner.scope, hook, owner.dist);
}

/** `dist` is that of the plugin, if it is not this copy. */
export function isWired(
  project: Project,
  adapter: Adapter,
  source: Origin,
  hook: HookName,
  dist?: string,
): boolean {
  if (source === 'plugin') return existsSync(hookScript(hook, dist));
  const entries = readRegularFile(hookSettingsFile(adapter, source, project), { followLinks: true });
  // A pinned command names the hook's script. A portable or served entry names the hook.
  return [`${hook}.cjs`, `${hook} --adapter`].some((mark) => entries?.includes(mark));
}

function ownerAmong(claims: Claim[]): Claim | undefined {
  // The first release may run beside this one. It sees only these two kinds of claim, and obeys the first.
  if (claims.some(({ pid }) => pid === undefined))
    return claims.find(({ scope }) => scope === 'project' || scope === 'user');
  const latest = claims.at(-1)?.pid;
  return claims[claims.findLastIndex(({ pid }) => pid !== latest) + 1];
}
