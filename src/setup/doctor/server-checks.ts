import type { Host } from '#adapters/index';
import { isPortable } from '#base/edits/our-command';
import { unless } from '#base/errors';
import { pathWithin } from '#base/project/locate';
import type { Project } from '#base/project/project';
import { ago, DAY_MS } from '#base/text/format';
import { quoteName } from '#base/text/quote';
import { verdictFile } from '#runner/server-contact';
import { GAP_CAUSES, type GapCause } from '#session/gap';
import { isHarnOnPath } from '../installation.ts';
import { installedServer } from '../mcp-server.ts';
import { everyPlaceFor, placeFor } from '../places.ts';
import { type Check, ok, problem, someOf, warning } from './check.ts';
import type { HookFile } from './hook-files.ts';

const RECENT_MS = DAY_MS;

/** For hooks that send tool calls to the MCP server: whether it is there, and what sessions found of it. */
export async function serverChecks(
  project: Project,
  host: Host,
  wired: HookFile[],
  hasPlugin: boolean,
): Promise<Check[]> {
  const served = wired.find(({ hooks }) => hooks.some(({ isServed }) => isServed));
  const insteadOfPlugin = `\`harn init --global --adapter ${host.id}\`, in place of the plugin, records without the server.`;
  if (!served) return hasPlugin && host.served ? verdictChecks(project, host, insteadOfPlugin) : [];
  const init = `harn init --adapter ${host.id}${served.scope === 'user' ? ' --global' : ''}`;
  const without = `\`${init} --no-mcp\` records without the server.`;
  const lost = (why: string, remedy: string): Check[] => [
    problem(
      'server',
      `Tool calls go to harn's MCP server, and are not recorded: ${why}.`,
      `${remedy} ${without}`,
    ),
  ];
  const serverFor = (file: string): Promise<string | undefined> =>
    installedServer([file, placeFor(host.mcp.file, 'user', project)], host);
  const here = placeFor(host.mcp.file, 'project', project);
  // A host also finds the server of a checkout that its worktree lies in.
  const isNested = (file: string): boolean => pathWithin(project.root, file) !== undefined;
  const main = placeFor(host.mcp.file, 'project', { ...project, worktree: project.root });
  const lacking: string[] = [];
  for (const file of everyPlaceFor(host.mcp.file, 'project', project))
    if (!(await serverFor(file)) && !(isNested(file) && (await serverFor(main)))) lacking.push(file);
  if (lacking.length > 0) return lost(`the server is not in ${someOf(lacking)}`, `Run \`${init} --mcp\`.`);
  if (isPortable((await serverFor(here)) ?? '') && !isHarnOnPath(project))
    return lost(`${quoteName(here)} looks for harn on PATH, where there is none`, 'Install harn globally.');
  return verdictChecks(project, host, without);
}

function verdictChecks({ store }: Project, { id, label }: Host, without: string): Check[] {
  const timeOf = (verdict: GapCause | 'heard'): number =>
    unless(['unsafe_store', 'EACCES'], () => store.stat(verdictFile(id, verdict)))?.mtimeMs ?? 0;
  const heardAt = timeOf('heard');
  const [cause = 'absent'] = (Object.keys(GAP_CAUSES) as GapCause[]).sort((a, b) => timeOf(b) - timeOf(a));
  const faultAt = timeOf(cause);
  const when = (time: number): string => ago(new Date(time).toISOString());
  const fault = `harn's MCP server ${GAP_CAUSES[cause]} (noticed ${when(faultAt)}), so tool calls went unrecorded.`;
  const remedy = `In ${label}, check that the "harn" MCP server and every hook are approved and that /mcp shows it connected, then start a new session. ${without}`;
  if (faultAt > heardAt) return [problem('server', fault, remedy)];
  if (Date.now() - faultAt < RECENT_MS)
    return [warning('server', `${fault} It has worked since.`, `If that happens again: ${without}`)];
  return heardAt > 0 ? [ok('server', `A session reached harn's MCP server ${when(heardAt)}.`)] : [];
}
