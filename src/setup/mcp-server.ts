import type { Scope } from '#adapters/hook-file';
import type { McpConvention } from '#adapters/host-setup';
import type { Host } from '#adapters/index';
import { type Fields, list } from '#adapters/payload';
import { SERVER_NAME } from '#adapters/served';
import { isOurCommand, isPortable, mayHoldOurs } from '#base/edits/our-command';
import { readUserText } from '#base/edits/user-files';
import { cliScript } from '#base/installation';
import type { Project } from '#base/project/project';
import type { Sensitivity } from '#base/settings/settings';
import { nodeCommand, nodeToPin, PORTABLE_SCRIPT } from './hook-command.ts';
import { everyPlaceFor } from './places.ts';
import { jsonServerEntry, type ServerEntry } from './server-entries.ts';
import type { Setup } from './setup.ts';

interface McpOptions {
  scope: Scope;
  mcp?: boolean;
  sensitivity?: Sensitivity;
  /** Also in the other worktrees, which share the hooks that call it. */
  everywhere?: boolean;
}

const PRIVATE_FLAG = '--include-private';
const PRIVATE_WARNING = `the MCP server gets ${PRIVATE_FLAG}, because checkpoints here are private: an agent that calls its tools can read the prompts, commands and checkpoints of every session in the project, and so can that agent's model provider. With --sensitivity project it reads only shared checkpoints.`;

/** Without `options.mcp`, it only brings an entry that is already ours up to date. Gives the entry's script, if any. */
export async function planMcpServer(
  setup: Setup,
  project: Project,
  host: Host,
  options: McpOptions,
): Promise<string | undefined> {
  const [here = '', ...others] = everyPlaceFor(host.mcp.file, options.scope, project);
  const known =
    options.everywhere && !options.mcp ? await installedEntry([here, ...others], host) : undefined;
  // A worktree that was added later gets the server as the others have it.
  const sensitivity =
    options.sensitivity ?? (list(known?.args).includes(PRIVATE_FLAG) ? 'private' : 'project');
  const optionsFor = (file: string): McpOptions =>
    known && !mayHoldOurs(file) ? { ...options, mcp: true, sensitivity } : options;
  const script = await planServerIn(here, setup, project, host, optionsFor(here));
  if (!options.everywhere || setup.isShared(here)) return script;
  // Git brings a tracked file to the other worktrees.
  for (const file of others.filter((other) => !setup.isShared(other)))
    await planServerIn(file, setup, project, host, optionsFor(file));
  return script;
}

/** The script of our entry in the first of these files that has one. */
export async function installedServer(files: string[], host: Host): Promise<string | undefined> {
  return ourScript(await installedEntry(files, host));
}

async function installedEntry(files: string[], { mcp }: Host): Promise<Fields | undefined> {
  const file = files.find(mayHoldOurs);
  const entry = file ? (await serverEntry(mcp, file)).read(readUserText(file) ?? '') : undefined;
  return ourScript(entry) ? entry : undefined;
}

async function planServerIn(
  file: string,
  { plan, notices, warnings, isShared }: Setup,
  project: Project,
  host: Host,
  options: McpOptions,
): Promise<string | undefined> {
  const convention = host.mcp;
  if (!options.mcp && !mayHoldOurs(file)) return undefined;
  const entry = await serverEntry(convention, file);
  let script: string | undefined;
  plan.edit(file, `${host.label} MCP server: ${SERVER_NAME}`, (text) => {
    const existing = entry.read(text ?? '');
    const installed = ourScript(existing);
    if (!installed && !options.mcp) return text;
    if (existing && !installed) {
      warnings.push(`${file} has a server of your own named ${SERVER_NAME}. It was left as it is.`);
      return text;
    }
    const hadPrivate = list(existing?.args).includes(PRIVATE_FLAG);
    const sensitivity = options.sensitivity ?? (options.mcp && project.settings.checkpoints.sensitivity);
    const includePrivate = sensitivity ? sensitivity === 'private' : hadPrivate;
    if (!existing && convention.notice) notices.push(convention.notice);
    const node = nodeToPin(project, installed, cliScript());
    // The shell's parent is the host, whose process outlasts its session ids.
    // Without `exec`, a host that signals both to end can wait seconds for the orphan to be reaped.
    const pinned = nodeCommand(node, cliScript(), '"$@" --host-pid "$PPID"', 'exec ');
    script = isShared(file) || (installed && isPortable(installed)) ? PORTABLE_SCRIPT : pinned;
    const args = [
      ...['-c', script, 'harn', 'mcp', '--adapter', host.id],
      ...(convention.directoryToken ? ['--directory', convention.directoryToken] : []),
      ...(options.scope === 'user' ? ['--global'] : []),
      ...(includePrivate ? [PRIVATE_FLAG] : []),
    ];
    const edited = entry.write(text ?? '', {
      ...withDefaults(existing, convention.entry),
      command: '/bin/sh',
      args,
    });
    if (includePrivate && (options.mcp || edited !== text)) warnings.push(PRIVATE_WARNING);
    return edited;
  });
  return script;
}

export async function planMcpServerRemoval(
  { plan }: Setup,
  project: Project,
  host: Host,
  scope: Scope,
): Promise<void> {
  const convention = host.mcp;
  for (const file of everyPlaceFor(convention.file, scope, project).filter(mayHoldOurs)) {
    const entry = await serverEntry(convention, file);
    plan.edit(file, `remove harn's ${host.label} MCP server`, (text) =>
      text && ourScript(entry.read(text)) ? entry.remove(text) : text,
    );
  }
}

/** What the user has set stays, and a list gains the items that it lacks. */
function withDefaults(existing: Fields = {}, defaults: Fields = {}): Fields {
  const lists = Object.entries(defaults)
    .filter(([key, value]) => Array.isArray(value) && Array.isArray(existing[key]))
    .map(([key, value]) => [key, [...new Set([...list(existing[key]), ...list(value)])]]);
  return { ...defaults, ...existing, ...Object.fromEntries(lists) };
}

function ourScript(entry: Fields | undefined): string | undefined {
  return list(entry?.args).find(isOurCommand);
}

async function serverEntry(convention: McpConvention, file: string): Promise<ServerEntry> {
  if (convention.format === 'json') return jsonServerEntry(file, convention, SERVER_NAME);
  return (await import('./toml-entry.ts')).tomlServerEntry(file, convention.table, SERVER_NAME);
}
