import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { shellQuote } from '#base/text/quote';
import { type Fields, fields, text } from '../../payload.ts';
import { EVENTS } from '../protocol.ts';
import { type Hook, hooksFor } from './hooks.ts';
import { type Commands, Relay } from './relay.ts';

/** `harn init` declares this above its copy of the built file. In the package, there is none. */
declare const HARN_COMMANDS: Commands | undefined;

/** Where `init`'s copies are loaded, in a place that the package's copy can see. */
const shared = globalThis as { harnWiredDirectories?: Set<string> };

/** OpenCode's plugin. The host calls every export of this file as one. */
export async function harn(input: Fields): Promise<Record<string, Hook>> {
  const directory = text(fields(input).directory) ?? process.cwd();
  const installed = typeof HARN_COMMANDS === 'undefined' ? undefined : HARN_COMMANDS;
  shared.harnWiredDirectories ??= new Set();
  if (installed) shared.harnWiredDirectories.add(directory);
  const hooks = hooksFor(new Relay(installed ?? packageCommands(), directory));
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

/** The package may be named in the user's own settings, so like `init --global` it records only in Git repositories. */
function packageCommands(): Commands {
  const hooks = path.join(path.dirname(fileURLToPath(import.meta.url)), 'hooks');
  const command = (hook: string): string =>
    `unset NODE_OPTIONS NODE_EXTRA_CA_CERTS; node ${shellQuote(path.join(hooks, `${hook}.cjs`))} --adapter opencode --global`;
  return Object.fromEntries(EVENTS.map(({ name, hook }) => [name, command(hook)]));
}
