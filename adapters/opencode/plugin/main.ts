import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { shellQuote } from '#base/text/quote';
import { type Fields, fields, list, text } from '../../payload.ts';
import { EVENTS } from '../protocol.ts';
import { type Hook, hooksFor } from './hooks.ts';
import { type Commands, Relay } from './relay.ts';

/** `harn init` declares this above its copy of the built file. In the package, there is none. */
declare const HARN_COMMANDS: Commands | undefined;

const FLAGS = ['--adapter', 'opencode', '--plugin'];

/** Where `init`'s copies are loaded, in a place that the package's copy can see. */
const shared = globalThis as { harnWiredDirectories?: Set<string> };

/** OpenCode's plugin. The host calls every export of this file as one. */
export async function harn(input: Fields): Promise<Record<string, Hook>> {
  const directory = text(fields(input).directory) ?? process.cwd();
  const installed = typeof HARN_COMMANDS === 'undefined' ? undefined : HARN_COMMANDS;
  shared.harnWiredDirectories ??= new Set();
  if (installed) shared.harnWiredDirectories.add(directory);
  const hooks = hooksFor(new Relay(installed ?? packageCommands(), directory));
  if (!installed) hooks.config = addToConfig;
  const guarded =
    (hook: Hook): Hook =>
    async (given, output) => {
      try {
        if (installed || !shared.harnWiredDirectories?.has(directory))
          await hook(fields(given), fields(output));
      } catch {
        // An error here would end the host's turn, and anything printed would land on its screen.
      }
    };
  return Object.fromEntries(Object.entries(hooks).map(([name, hook]) => [name, guarded(hook)]));
}

function besideThis(name: string): string {
  return path.join(path.dirname(fileURLToPath(import.meta.url)), name);
}

function packageCommands(): Commands {
  const start = `/bin/sh ${shellQuote(besideThis('harn.sh'))} hook`;
  return Object.fromEntries(EVENTS.map(({ name, hook }) => [name, `${start} ${hook} ${FLAGS.join(' ')}`]));
}

/** The skills and the MCP server, which `init` gives its copy through files. A server of that name stays. */
function addToConfig(config: Fields): void {
  const skills = fields(config.skills);
  config.skills = { ...skills, paths: [...list(skills.paths), besideThis('skills')] };
  const command = ['/bin/sh', besideThis('harn.sh'), 'mcp', ...FLAGS];
  config.mcp = { harn: { type: 'local', command }, ...fields(config.mcp) };
}
