import type { Scope } from '#adapters/hook-file';
import type { McpConvention } from '#adapters/host-setup';
import type { Host } from '#adapters/index';
import { type Fields, list } from '#adapters/payload';
import { isOurCommand, mayHoldOurs } from '#base/edits/our-command';
import type { Project } from '#base/project/project';
import type { Sensitivity } from '#base/settings/settings';
import { nodeCommand, nodeToPin } from './hook-command.ts';
import { cliScript } from './installation.ts';
import { everyPlaceFor, placeFor } from './places.ts';
import { jsonServerEntry, type ServerEntry } from './server-entries.ts';
import type { Setup } from './setup.ts';

interface McpOptions {
  scope: Scope;
  mcp?: boolean;
  sensitivity?: Sensitivity;
}

const SERVER_NAME = 'harn';
const PRIVATE_FLAG = '--include-private';
const PRIVATE_WARNING = `the MCP server gets ${PRIVATE_FLAG}, because checkpoints here are private: an agent that calls its tools can read the prompts, commands and checkpoints of every session in the project, and so can that agent's model provider. With --sensitivity project it reads only shared checkpoints.`;

/** Without `options.mcp`, it only brings an entry that is already ours up to date. */
export async function planMcpServer(
  { plan, notices, warnings }: Setup,
  project: Project,
  host: Host,
  options: McpOptions,
): Promise<void> {
  const convention = host.mcp;
  const file = placeFor(convention.file, options.scope, project);
  if (!options.mcp && !mayHoldOurs(file)) return;
  const entry = await serverEntry(convention, file);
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
    const script = nodeCommand(node, cliScript(), '"$@" --host-pid "$PPID"');
    const args = [
      ...['-c', script, 'harn', 'mcp', '--adapter', host.id],
      ...(convention.directoryToken ? ['--directory', convention.directoryToken] : []),
      ...(options.scope === 'user' ? ['--global'] : []),
      ...(includePrivate ? [PRIVATE_FLAG] : []),
    ];
    const edited = entry.write(text ?? '', { ...convention.entry, ...existing, command: '/bin/sh', args });
    if (includePrivate && (options.mcp || edited !== text)) warnings.push(PRIVATE_WARNING);
    return edited;
  });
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
    plan.edit(file, `remove harn's ${host.label} MCP server`, (text = '') =>
      ourScript(entry.read(text)) ? entry.remove(text) : text,
    );
  }
}

function ourScript(entry: Fields | undefined): string | undefined {
  return list(entry?.args).find(isOurCommand);
}

async function serverEntry({ format, table }: McpConvention, file: string): Promise<ServerEntry> {
  const open = format === 'json' ? jsonServerEntry : (await import('./toml-entry.ts')).tomlServerEntry;
  return open(file, table, SERVER_NAME);
}
